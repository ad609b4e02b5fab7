{# The macros that have a standard spelling. An engine's macros.sql overrides those that it spells differently,
   and adds the ones in required.sql. #}

{# Types #}
{% macro text_type() %}TEXT{% endmacro %}
{% macro text(value) %}CAST({{ value }} AS {{ engine.text_type() }}){% endmacro %}
{% macro real(value) %}CAST({{ value }} AS DOUBLE){% endmacro %}
{# A whole number that may grow to 38 digits. #}
{% macro wide(value) %}CAST({{ value }} AS DECIMAL(38, 0)){% endmacro %}
{# What remains of a whole number from 0 up, as a key to group by. #}
{% macro remainder(value, divisor) %}({{ value }}) % {{ divisor }}{% endmacro %}
{# A floating-point number, or NULL if it is NaN. #}
{% macro without_nan(value) %}nullif({{ value }}, 'NaN'){% endmacro %}
{# Whether a value of any type is the one that a literal `text` spells. #}
{% macro equals_text(value, text) %}{{ value }} = {{ text }}{% endmacro %}
{% macro is_blank(value) %}coalesce(trim({{ engine.text(value) }}), '') = ''{% endmacro %}
{# Equality under which two NULLs are equal, fit for a hash join. #}
{% macro same(a, b) %}{{ a }} IS NOT DISTINCT FROM {{ b }}{% endmacro %}
{% macro timestamp_type() %}TIMESTAMP{% endmacro %}
{% macro utc_now() %}now() AT TIME ZONE 'UTC'{% endmacro %}
{% macro zoned_timestamp_type() %}TIMESTAMPTZ{% endmacro %}
{# The moment that a text in ISO 8601 means, as a text that is the same however that was written. #}
{% macro moment(text) %}{{ engine.text('CAST(%s AS %s)' % (text, engine.zoned_timestamp_type())) }}{% endmacro %}
{# What to ORDER BY, so that text is in the order of its bytes. #}
{% macro byte_order(value) %}{{ value }}{% endmacro %}

{# Text. `length` and `substr` may count bytes or characters, if both do the same. #}
{% macro character(code) %}chr({{ code }}){% endmacro %}
{% macro lower(text) %}lower({{ text }}){% endmacro %}
{# The text of a decimal number with no zeros at the end of its fraction. #}
{% macro plain_decimal(text) %}trim(TRAILING '.' FROM trim(TRAILING '0' FROM {{ engine.text('CAST(%s AS DECIMAL(38, 18))' % text) }})){% endmacro %}
{% macro matches(text, pattern) %}regexp_like({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro all_matches(text, pattern) %}regexp_extract_all({{ text }}, {{ pattern | literal }}, 0){% endmacro %}

{# Words of 64 bits. `bit` has only the bit at a `position` from 0 to 63, and `shift_right` keeps any sign. #}
{% macro bit(position) %}(CAST(1 AS BIGINT) << CAST({{ position }} AS INTEGER)){% endmacro %}
{% macro shift_left(value, bits) %}({{ value }} << {{ bits }}){% endmacro %}
{% macro shift_right(value, bits) %}({{ value }} >> {{ bits }}){% endmacro %}
{% macro bit_and(a, b) %}({{ a }} & {{ b }}){% endmacro %}
{% macro bit_xor(a, b) %}({{ a }} ^ {{ b }}){% endmacro %}
{% macro bit_or(words) %}({{ words | join(' | ') }}){% endmacro %}
{% macro bit_or_agg(word) %}bit_or({{ word }}){% endmacro %}
{% macro popcount(word) %}bit_count({{ word }}){% endmacro %}

{# Arrays. An `element` past the end is NULL. #}
{% macro array(values) %}ARRAY[{{ values | join(', ') }}]{% endmacro %}
{% macro length(array) %}cardinality({{ array }}){% endmacro %}
{% macro element(array, position) %}({{ array }})[{{ position }}]{% endmacro %}
{% macro has(array, value) %}{{ value }} = ANY ({{ array }}){% endmacro %}
{% macro after(array, position) %}{{ array }}[{{ position }} + 1:]{% endmacro %}
{% macro append(array, value) %}array_append({{ array }}, {{ value }}){% endmacro %}
{# An array as text, with commas between its elements, and perhaps spaces and brackets. #}
{% macro array_text(array) %}{{ engine.text(array) }}{% endmacro %}
{# NULL unless the `condition` holds. Where an array cannot be NULL it is empty, and the adapter gives None for that. #}
{% macro array_if(condition, array) %}CASE WHEN {{ condition }} THEN {{ array }} END{% endmacro %}
{# The first array may be NULL, which counts as empty. #}
{% macro concat(a, b) %}({{ a }} || {{ b }}){% endmacro %}
{# An aggregate: the values that meet any `condition`. All those of one SELECT take its rows in the same order. #}
{% macro collect(value, condition=none) %}array_agg({{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }}{% endmacro %}
{# An aggregate: values in the order of `item_list(item)`. #}
{% macro list_by_item(value, item) %}array_agg({{ value }} ORDER BY {{ engine.byte_order(item) }} ASC){% endmacro %}

{# Relations. Each of these stands in FROM, takes the name of a `relation`, and gives its columns and more.
   unnest(relation, a='x', b='y') has a row for each element of the arrays x and y, which it walks together.
   Its `where` sees the relation as `source`. #}
{% macro unnest(relation, where=none) -%}
    (SELECT * FROM {{ relation }} AS source CROSS JOIN UNNEST({{ kwargs.values() | join(', ') }}) AS elements ({{ kwargs | join(', ') }}){{ ' WHERE ' ~ where if where }})
{%- endmacro %}
{# With each element's `position`. #}
{% macro enumerate(relation, array, value, position) -%}
    (SELECT * FROM {{ relation }} AS source CROSS JOIN UNNEST({{ array }}) WITH ORDINALITY AS elements ({{ value }}, {{ position }}))
{%- endmacro %}
{# With one NULL for an array that is empty or NULL. #}
{% macro unnest_or_null(relation, array, value) -%}
    (SELECT * FROM {{ relation }} AS source LEFT JOIN UNNEST({{ array }}) AS elements ({{ value }}) ON TRUE)
{%- endmacro %}
{# With a unique `number` from 1 up. Numbers are mostly consecutive, and equal values of `by` get neighbouring ones. #}
{% macro numbered(relation, number, by=none) -%}
    (SELECT *, row_number() OVER ({{ 'ORDER BY ' ~ by if by }}) AS {{ number }} FROM {{ relation }} AS source)
{%- endmacro %}
{# Such a number, in a SELECT list. One node may have to hand them out, so it is not for transactions. #}
{% macro row_id() %}row_number() OVER (){% endmacro %}
{# As `numbered`, in a SELECT list of a shared table expression, whose rows differ in the `keys`. However often an
   engine works that out, a row gets the same number. Rows with the same first key are neighbours. #}
{% macro steady_id(keys) %}row_number() OVER (ORDER BY {{ keys[0] }}){% endmacro %}
{# Follows AS, for a common table expression that is read more than once. #}
{% macro shared() %}MATERIALIZED {% endmacro %}

{# A condition, never NULL: a row of `relation` that meets any `where` has the outer row's values. `pairs` maps each
   of its columns to the value that it must equal. In `alike` ones, two NULLs are equal too. #}
{% macro exists(relation, pairs, where=none, alike={}) -%}
    EXISTS (SELECT 1 FROM {{ relation }} WHERE {% for column, value in alike.items() %}{{ engine.same(column, value) }} AND {% endfor %}
    {%- for column, value in pairs.items() %}{{ ' AND ' if not loop.first }}{{ column }} = {{ value }}{% endfor %}{{ ' AND ' ~ where if where }})
{%- endmacro %}
{# The `relation`, for the side of a join that is far the larger, and must stream past the other. #}
{% macro streamed(relation) %}{{ relation }}{% endmacro %}
{# Ends a SELECT whose columns are to be worked out once, however often the next one uses them, and whose
   joins are to come before that one's. #}
{% macro fence() %}{% endmacro %}

{# A query that gives the right rows in any client, whatever that has set. #}
{% macro standalone(query) %}{{ query }}{% endmacro %}
{# The user's view or subquery, to be read under their `settings` and not those of `standalone`. #}
{% macro as_written(relation, settings=none) %}{{ relation }}{% endmacro %}

{# Statements. One that renders as nothing is skipped. #}
{% macro analyze(table) %}{% endmacro %}
{% macro drop_work(table) %}DROP TABLE IF EXISTS {{ table }}{% endmacro %}
{% macro create(kind, relation, query, mark, replace=false) -%}
CREATE {{ 'OR REPLACE ' if replace }}{{ kind }} {{ relation }} AS
{{ query }}
{%- endmacro %}
{# The new view may have other columns. #}
{% macro replace_view(view, query, mark) %}{{ engine.create('VIEW', view, query, mark, replace=true) }}{% endmacro %}
{% macro mark(kind, relation, mark) %}COMMENT ON {{ kind }} {{ relation }} IS {{ mark }}{% endmacro %}
{% macro drop(kind, relation) %}DROP {{ kind }} IF EXISTS {{ relation }}{% endmacro %}
{% macro rename(table, schema, name) %}ALTER TABLE IF EXISTS {{ table }} RENAME TO {{ name }}{% endmacro %}
{% macro current_schema() %}current_schema(){% endmacro %}
{% macro create_schema(schema) %}CREATE SCHEMA IF NOT EXISTS {{ schema }}{% endmacro %}
{# Nothing, if readers would see the table half filled. #}
{% macro replace_rows(table, query) %}DELETE FROM {{ table }}; INSERT INTO {{ table }}
{{ query }}{% endmacro %}
{% macro primary_key() %}{% endmacro %}
{% macro catalogue_options(mark) %}{% endmacro %}
{% macro forget_run(runs, run) %}DELETE FROM {{ runs }} WHERE run = {{ run }}{% endmacro %}
{% macro record_run(runs, run, row) %}INSERT INTO {{ runs }}
{{ row }}{% endmacro %}

{# Statements for an engine whose tables have locks, owners and replicas. #}
{# Waits for any other that is publishing in the schema of this name. #}
{% macro take_turn(schema) %}{% endmacro %}
{# Waits for a moment at which no one reads those of the `relations` that exist, and then keeps readers out. #}
{% macro wait_for_readers(relations, seconds) %}{% endmacro %}
{% macro allow_deletes(table) %}{% endmacro %}
{# Lets those who may make tables beside the catalogue enter their runs in it. #}
{% macro share_catalogue(runs) %}{% endmacro %}
{# Takes pairs of an old table and its successor, which those may read who could read the old one. #}
{% macro copy_grants(pairs) %}{% endmacro %}
{# Gives the `relations` to the owner of the one that they should be `like`. #}
{% macro hand_over(relations, like) %}{% endmacro %}
{# For a table that may have been there, and be another's. #}
{% macro mark_if_new(table, mark) %}{{ engine.mark('TABLE', table, mark) }}{% endmacro %}
{# Drops the working tables that dead runs left in the schema of this name. #}
{% macro sweep(schema) %}{% endmacro %}
{# Lets go of the tables that were read so far. The `copies` of them stay, for no one else to read. #}
{% macro release(copies) %}{% endmacro %}

{# For scripts #}
{# Fails if a relation with one of the `names` is not sqlminer's. #}
{% macro check_own(catalogue, run, names) -%}
SELECT {{ engine.fail("name || ' was not made by sqlminer, and cannot be replaced'") }}
FROM (
{{ engine.relations(catalogue.schema) }}
) AS relations
WHERE coalesce(comment, '') NOT LIKE 'sqlminer %' AND name IN (
{% for some in names | batch(4) %}
    {{ some | map('literal') | join(', ') }}{{ ',' if not loop.last }}
{% endfor %}
)
{%- endmacro %}
{% macro drop_own_views(catalogue, run, views) -%}
{% for view in views %}
{{ engine.drop('VIEW', catalogue.qualified(view)) }}{{ ';' if not loop.last }}
{% endfor %}
{%- endmacro %}
{# The settings that suit the steps, for the rest of a transaction. #}
{% macro tune() %}{% endmacro %}
{% macro begin() %}BEGIN{% endmacro %}
{% macro commit() %}COMMIT{% endmacro %}
