{# PostgreSQL's spellings. See standard.sql. #}

{% macro text(value) %}CAST({{ value }} AS TEXT){% endmacro %}
{% macro real(value) %}CAST({{ value }} AS DOUBLE PRECISION){% endmacro %}
{# Text sorts by bytes, as in the other engines, whatever the database's locale. #}
{% macro byte_order(value) -%}
    CASE WHEN CAST(pg_typeof({{ value }}) AS TEXT) IN ('text', 'character varying', 'character')
        THEN CAST({{ value }} AS TEXT) END COLLATE "C", {{ value }}
{%- endmacro %}
{% macro quotient(a, b) %}div({{ a }}, {{ b }}){% endmacro %}
{% macro checksum(values) %}CAST(hashtext(CAST(ROW({{ values | join(', ') }}) AS TEXT)) >> 8 AS BIGINT){% endmacro %}
{% macro json(value) %}CAST(to_json({{ value }}) AS TEXT){% endmacro %}

{% macro popcount(word) %}bit_count(CAST({{ word }} AS BIT(64))){% endmacro %}

{% macro series(first, last) -%}
    ARRAY(SELECT generate_series(CAST({{ first }} AS BIGINT), CAST({{ last }} AS BIGINT)))
{%- endmacro %}
{% macro overlaps(a, b) %}({{ a }} && {{ b }}){% endmacro %}
{% macro sorted(array) %}ARRAY(SELECT value FROM unnest({{ array }}) AS value ORDER BY {{ byte_order('value') }}){% endmacro %}
{% macro sorted_list(value) %}array_agg(DISTINCT {{ value }} ORDER BY {{ value }}){% endmacro %}
{% macro list_by(value, rank) %}array_agg({{ value }} ORDER BY {{ rank }}){% endmacro %}

{# Not TEMPORARY: that takes a privilege of its own, and rules out parallel plans. #}
{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% macro create_work(table, query) %}CREATE UNLOGGED TABLE {{ table }} AS
{{ query }}{% endmacro %}
{% macro analyze(table) %}ANALYZE {{ table }}{% endmacro %}
{# Inside a transaction only TRUNCATE gives the disk space back at once. #}
{% macro drop_work(table) %}TRUNCATE {{ table }}; DROP TABLE {{ table }}{% endmacro %}
