{# The macros that every engine's macros.sql must define. With standard.sql, this is the whole contract:
   a template outside sql/engines/ uses nothing else, and tests/test_contract.py tries each on every engine.
   Arguments are SQL text, already quoted, unless they are called a name or a pattern. Arrays count from 1. #}

{# A value's text with no collation, so that two are equal only if their characters are. #}
{% macro spelling(value) %}{% endmacro %}
{# A value that is equal for texts that differ only in what it `ignores`: any of case, form and accents. #}
{% macro folded(text, ignores) %}{% endmacro %}
{# a / b rounded down, for whole numbers from 0 up. #}
{% macro quotient(a, b) %}{% endmacro %}
{# A whole number that is the same for the same `values`, and seldom for others. #}
{% macro hash(values) %}{% endmacro %}
{# A BIGINT of at most 24 bits that depends on the `values` and not on the session. `as_printed` is for format 1. #}
{% macro checksum(values, as_printed) %}{% endmacro %}

{# An array of the whole numbers from `first` to `last`. #}
{% macro series(first, last) %}{% endmacro %}
{# Whether two arrays share an element. #}
{% macro overlaps(a, b) %}{% endmacro %}
{# An aggregate: the distinct values that meet any `condition`, ascending. If none does, it is empty or NULL. #}
{% macro gather(value, condition=none) %}{% endmacro %}
{# An aggregate: the values that meet any `condition`, ascending, with text in the order of its bytes. #}
{% macro item_list(value, condition=none) %}{% endmacro %}

{# The results of `expression` that are not NULL. It sees each element as `cell`; `with_place`, also its `place`. #}
{% macro mapped(array, expression, with_place=false) %}{% endmacro %}
{# The parts of a text between one `separator` character and the next. #}
{% macro split(text, separator) %}{% endmacro %}
{# The text of a JSON string. #}
{% macro json_text(json) %}{% endmacro %}
{# Stands where text could, and fails the statement with this message. #}
{% macro fail(message) %}{% endmacro %}
{# For a script, which cannot look at columns. Given a row `source` of `query` with a further column sqlminer_null,
   the text of the first cell whose column's name fits `pattern` in any letter case, or NULL if none does. #}
{% macro cell_named(query, pattern) %}{% endmacro %}

{# The name of a working table, in a `schema` that the run may write to. #}
{% macro work_table(schema, name) %}{% endmacro %}
{# A statement that makes a working table. If a dead process could leave it behind, any `mark` is its comment. #}
{% macro create_work(table, query, mark=none) %}{% endmacro %}
{# A statement that lists the tables and views of a schema's name, or of all. The adapter reads its rows.
   The standard check_own needs the columns name and comment. #}
{% macro relations(schema) %}{% endmacro %}
{# A comment that says how to run a script. #}
{% macro script_start() %}{% endmacro %}
