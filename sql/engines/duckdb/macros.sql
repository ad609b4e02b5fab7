{# DuckDB's spellings. See ../required.sql and ../standard.sql. #}

{% macro wide(value) %}CAST({{ value }} AS HUGEINT){% endmacro %}
{% macro quotient(a, b) %}({{ a }}) // {{ b }}{% endmacro %}
{# Unsigned, it has a range that the optimizer knows, so that GROUP BY can count in a plain array. #}
{% macro remainder(value, divisor) %}({{ value }})::UBIGINT % {{ divisor }}{% endmacro %}
{% macro spelling(value) %}decode(encode(CAST({{ value }} AS TEXT))){% endmacro %}
{% macro folded(text, ignores) -%}
    {% set plain = 'strip_accents(%s)' if 'accents' in ignores else 'nfc_normalize(%s)' if 'form' in ignores else '%s' %}
    {{- ('lower(%s)' if 'case' in ignores else '%s') % (plain % text) }}
{%- endmacro %}
{% macro hash(values) %}hash({{ values | join(', ') }}){% endmacro %}
{% macro checksum(values, as_printed) %}CAST(hash({{ values | join(', ') }}) >> 40 AS BIGINT){% endmacro %}

{% macro bit(position) %}(1::UBIGINT << ({{ position }})::UBIGINT){% endmacro %}
{% macro bit_xor(a, b) %}xor({{ a }}, {{ b }}){% endmacro %}
{% macro popcount(word) %}bit_count({{ word }})::SMALLINT{% endmacro %}

{% macro array(values) %}[{{ values | join(', ') }}]{% endmacro %}
{% macro length(array) %}len({{ array }}){% endmacro %}
{% macro series(first, last) %}generate_series({{ first }}, {{ last }}){% endmacro %}
{% macro overlaps(a, b) %}list_has_any({{ a }}, {{ b }}){% endmacro %}
{% macro concat(a, b) %}list_concat({{ a }}, {{ b }}){% endmacro %}
{% macro has(array, value) %}list_contains({{ array }}, {{ value }}){% endmacro %}
{% macro gather(value, condition=none) -%}
    list_sort(list(DISTINCT {{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }}, 'ASC')
{%- endmacro %}
{% macro item_list(value, condition=none) -%}
    list_sort(list({{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }}, 'ASC')
{%- endmacro %}

{% import 'engines/unnest_in_select.sql' as in_select %}
{% set unnest, enumerate = in_select.unnest, in_select.enumerate %}
{% macro unnest_or_null(relation, array, value) -%}
    {{ engine.unnest(relation, **{value: 'CASE WHEN len(%s) > 0 THEN %s ELSE [NULL] END' % (array, array)}) }}
{%- endmacro %}

{# The optimizer hashes the side that it expects to be smaller, and expects little of a join or an unnest().
   This adds no row, but it cannot know that. #}
{% macro streamed(relation) -%}
    (FROM {{ relation }} UNION ALL BY NAME (SELECT NULL AS sqlminer_none FROM range(1000000000) LIMIT (SELECT 0)))
{%- endmacro %}

{% macro work_table(schema, name) %}temp.main.{{ name }}{% endmacro %}
{% macro create_work(table, query, mark=none) %}CREATE TEMPORARY TABLE {{ table }} AS
{{ query }}{% endmacro %}

{% macro fail(message) %}error({{ message }}){% endmacro %}
{% macro script_start() -%}
-- Run it with: duckdb -bail FILE.duckdb -f SCRIPT.sql
{%- endmacro %}

{% macro mapped(array, expression, with_place=false) -%}
    list_filter(list_transform({{ array }}, lambda cell{{ ', place' if with_place }}: {{ expression }}), lambda kept: kept IS NOT NULL)
{%- endmacro %}
{% macro split(text, separator) %}string_split({{ text }}, {{ separator | literal }}){% endmacro %}
{% macro matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern | literal }}){% endmacro %}
{% macro cell_named(query, pattern) -%}
    coalesce(UNPACK(CAST(COLUMNS(lambda name: regexp_matches(name, {{ pattern | literal }}, 'i') OR name = 'sqlminer_null') AS TEXT)))
{%- endmacro %}
{% macro json_text(json) %}json_extract_string({{ json }}, '$'){% endmacro %}
{% macro relations(schema) -%}
SELECT schema_name, name, kind, comment
FROM (
    SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, 'VIEW', comment FROM duckdb_views() WHERE NOT internal
)
{% if schema %}
WHERE database_name = current_database() AND lower(schema_name) = lower({{ schema | literal }})
{% else %}
WHERE database_name IN (current_database(), 'temp')
{% endif %}
ORDER BY ALL
{%- endmacro %}

{# For the adapter alone #}
{% macro database_if_ambiguous(schema) -%}
SELECT current_database() FROM duckdb_databases() WHERE lower(database_name) = lower({{ schema | literal }})
{%- endmacro %}
{% macro database_file() %}SELECT path FROM duckdb_databases() WHERE database_name = current_database(){% endmacro %}
{% macro memory_limit() %}SELECT coalesce(try(parse_formatted_bytes(current_setting('memory_limit'))), 2 ^ 62){% endmacro %}
{% macro usage() -%}
SELECT
    (FROM duckdb_connection_count()) AS connections,
    (SELECT count(*) FROM information_schema.tables WHERE table_catalog = current_database()) AS relations
{%- endmacro %}
{% macro definitions() -%}
SELECT view_name, sql FROM duckdb_views() WHERE NOT internal AND coalesce(comment, '') NOT LIKE 'sqlminer %'
UNION ALL
SELECT function_name, macro_definition FROM duckdb_functions() WHERE NOT internal AND macro_definition IS NOT NULL
{%- endmacro %}
{% macro find_schema(schema) -%}
SELECT 1 FROM duckdb_schemas()
WHERE database_name = current_database() AND lower(schema_name) = lower({{ schema | literal }})
{%- endmacro %}
