{# PostgreSQL's spellings. See standard.sql. #}

{% macro real(value) %}CAST({{ value }} AS DOUBLE PRECISION){% endmacro %}
{# Text sorts by bytes, as in the other engines, whatever the database's locale. #}
{% macro byte_order(value) -%}
    CASE WHEN CAST(pg_typeof({{ value }}) AS TEXT) IN ('text', 'character varying', 'character')
        THEN CAST({{ value }} AS TEXT) END COLLATE "C", {{ value }}
{%- endmacro %}
{# Unlike IS NOT DISTINCT FROM, this can be a hash join. #}
{% macro same(a, b) %}ARRAY[{{ a }}] = ARRAY[{{ b }}]{% endmacro %}
{% macro quotient(a, b) %}CAST(div({{ a }}, {{ b }}) AS BIGINT){% endmacro %}
{% macro checksum(values) %}CAST(hashtext(CAST(ROW({{ values | join(', ') }}) AS TEXT)) >> 8 AS BIGINT){% endmacro %}

{% macro popcount(word) %}bit_count(CAST({{ word }} AS BIT(64))){% endmacro %}

{% macro series(first, last) -%}
    ARRAY(SELECT generate_series(CAST({{ first }} AS BIGINT), CAST({{ last }} AS BIGINT)))
{%- endmacro %}
{% macro overlaps(a, b) %}({{ a }} && {{ b }}){% endmacro %}
{% macro sorted_list(value) %}array_agg(DISTINCT {{ value }} ORDER BY {{ value }}){% endmacro %}
{% macro item_list(value, condition=none) -%}
    array_agg({{ value }} ORDER BY {{ byte_order(value) }}){{ ' FILTER (WHERE %s)' % condition if condition }}
{%- endmacro %}
{% macro sorted(array) %}ARRAY(SELECT value FROM unnest({{ array }}) AS value ORDER BY {{ byte_order('value') }}){% endmacro %}

{# Not TEMPORARY: that takes a privilege of its own, and rules out parallel plans. #}
{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% macro create_work(table, query) %}CREATE UNLOGGED TABLE {{ table }} AS
{{ query }}{% endmacro %}
{% macro analyze(table) %}ANALYZE {{ table }}{% endmacro %}
{# Inside a transaction only TRUNCATE gives the disk space back at once. #}
{% macro drop_work(table) %}TRUNCATE {{ table }}; DROP TABLE {{ table }}{% endmacro %}

{# For layouts #}
{% macro mapped(array, expression) -%}
    array_remove(ARRAY(SELECT {{ expression }} FROM unnest({{ array }}) WITH ORDINALITY AS cells (cell, place)), NULL)
{%- endmacro %}
{% macro each(array) %}unnest(CASE WHEN cardinality({{ array }}) > 0 THEN {{ array }} ELSE '{NULL}' END){% endmacro %}
{% macro split(text, separator) %}string_to_array({{ text }}, {{ separator | literal }}){% endmacro %}
{% macro matches(text, pattern) %}({{ text }} ~ {{ pattern | literal }}){% endmacro %}
{% macro all_matches(text, pattern) -%}
    ARRAY(SELECT found[1] FROM regexp_matches({{ text }}, {{ pattern | literal }}, 'g') AS found)
{%- endmacro %}
{% macro json_text(json) %}(CAST({{ json }} AS JSON) #>> '{}'){% endmacro %}
{# Plain SQL cannot raise an error, but a failed cast quotes its input. #}
{% macro fail(message) %}CAST(CAST({{ message }} AS INTEGER) AS TEXT){% endmacro %}
