{# ClickHouse's spellings. See ../required.sql and ../standard.sql. #}

{# With these it reads SQL as the standard has it. Without the first, an anti-join finds nothing missing.
   Each has the value that sqlminer needs, and then the one for a user's relation if theirs is not known. #}
{% set _settings = {
    'join_use_nulls': (1, 0),
    'prefer_column_name_to_alias': (1, 0),
    'cast_keep_nullable': (1, 0),
    'aggregate_functions_null_for_empty': (1, 0),
    'enable_materialized_cte': (1, 0),
    'use_variant_as_common_type': (0, 1),
    'asterisk_include_materialized_columns': (1, 1),
    'asterisk_include_alias_columns': (1, 1),
    'union_default_mode': ('DISTINCT', ''),
    'short_circuit_function_evaluation': ('force_enable', 'enable'),
} %}
{% set needed_settings, _usual_settings = {}, {} %}
{% for name, (needed, usual) in _settings.items() %}
    {% set _ = needed_settings.update({name: needed}), _usual_settings.update({name: usual}) %}
{% endfor %}
{% macro _listed(settings) %}{% for name, value in settings.items() %}{{ name }} = {{ value | literal }}{{ ', ' if not loop.last }}{% endfor %}{% endmacro %}
{% macro standalone(query) %}{{ query }}
SETTINGS {{ _listed(needed_settings) }}{% endmacro %}
{% macro as_written(relation, settings=none) -%}
    (SELECT * FROM {{ relation }} SETTINGS {{ _listed(settings or _usual_settings) }}) AS source
{%- endmacro %}

{% macro wide(value) %}toInt256({{ value }}){% endmacro %}
{% macro quotient(a, b) %}toInt64(intDiv({{ a }}, {{ b }})){% endmacro %}
{% macro without_nan(value) %}if(isNaN({{ value }}), NULL, {{ value }}){% endmacro %}
{% macro timestamp_type() %}DateTime64(6, 'UTC'){% endmacro %}
{% macro zoned_timestamp_type() %}DateTime64(6){% endmacro %}
{% macro utc_now() %}now64(6, 'UTC'){% endmacro %}
{% macro moment(text) %}toString(parseDateTime64BestEffortOrNull({{ text }}, 6)){% endmacro %}
{% macro hash(values) %}cityHash64(tuple({{ values | join(', ') }})){% endmacro %}
{% macro checksum(values, as_printed) %}toInt64(bitShiftRight({{ hash(values) }}, 40)){% endmacro %}

{% macro spelling(value) %}CAST({{ value }} AS TEXT){% endmacro %}
{% macro character(code) %}char({{ code }}){% endmacro %}
{% macro lower(text) %}lowerUTF8({{ text }}){% endmacro %}
{% macro folded(text, ignores) -%}
    {% set parted = 'normalizeUTF8NFD(%s)' % text if 'form' in ignores else text %}
    {% set plain = "replaceRegexpAll(%s, '\\\\p{Mn}', '')" % parted if 'accents' in ignores else parted %}
    {{- lower(plain) if 'case' in ignores else plain }}
{%- endmacro %}
{% macro plain_decimal(text) %}toString(toDecimal128OrNull({{ text }}, 18)){% endmacro %}
{% macro split(text, separator) %}splitByString({{ separator | literal }}, ifNull({{ text }}, '')){% endmacro %}
{% macro all_matches(text, pattern) %}extractAll(ifNull({{ text }}, ''), {{ ('(%s)' % pattern) | literal }}){% endmacro %}
{% macro json_text(json) %}JSONExtractString({{ json }}){% endmacro %}
{# throwIf() takes only a constant, but a failed cast quotes its input. #}
{% macro fail(message) %}toString(toInt64(concat('sqlminer: ', {{ message }}))){% endmacro %}
{% macro cell_named(query, pattern) -%}
    coalesce(COLUMNS({{ ('(?i)%s|^sqlminer_null$' % pattern) | literal }}) APPLY (cell -> toString(cell)))
{%- endmacro %}

{# Words are signed, since a signed and an unsigned one have no type in common. #}
{% macro bit(position) %}bitShiftLeft(toInt64(1), {{ position }}){% endmacro %}
{% macro shift_left(value, bits) %}bitShiftLeft(toInt64({{ value }}), {{ bits }}){% endmacro %}
{% macro shift_right(value, bits) %}bitShiftRight(toInt64({{ value }}), {{ bits }}){% endmacro %}
{% macro bit_and(a, b) %}bitAnd({{ a }}, {{ b }}){% endmacro %}
{% macro bit_xor(a, b) %}bitXor({{ a }}, {{ b }}){% endmacro %}
{% macro bit_or(words) %}{{ 'bitOr(%s, %s)' % (words[0], bit_or(words[1:])) if words[1:] else words[0] }}{% endmacro %}
{% macro bit_or_agg(word) %}groupBitOr({{ word }}){% endmacro %}
{% macro popcount(word) %}bitCount({{ word }}){% endmacro %}

{% macro array(values) %}[{{ values | join(', ') }}]{% endmacro %}
{% macro length(array) %}toInt64(length({{ array }})){% endmacro %}
{% macro element(array, position) %}arrayElementOrNull({{ array }}, {{ position }}){% endmacro %}
{% macro has(array, value) %}has({{ array }}, {{ value }}){% endmacro %}
{% macro after(array, position) %}arraySlice({{ array }}, {{ position }} + 1){% endmacro %}
{% macro append(array, value) %}arrayPushBack({{ array }}, {{ value }}){% endmacro %}
{% macro concat(a, b) %}arrayConcat({{ a }}, {{ b }}){% endmacro %}
{% macro series(first, last) %}range(toInt64({{ first }}), toInt64(ifNull({{ last }}, -1)) + 1){% endmacro %}
{% macro overlaps(a, b) %}hasAny({{ a }}, {{ b }}){% endmacro %}
{% macro array_if(condition, array) %}if(ifNull({{ condition }}, FALSE), {{ array }}, []){% endmacro %}
{% macro mapped(array, expression, with_place=false) -%}
    {% set results = '(cell, place) -> %s, %s, arrayEnumerate(%s)' % (expression, array, array) if with_place else 'cell -> %s, %s' % (expression, array) %}
    {{- 'arrayMap(kept -> assumeNotNull(kept), arrayFilter(kept -> kept IS NOT NULL, arrayMap(%s)))' % results }}
{%- endmacro %}
{% macro collect(value, condition=none) %}groupArray({{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }}{% endmacro %}
{% macro gather(value, condition=none) %}arrayCompact(arraySort({{ collect(value, condition) }})){% endmacro %}
{% macro item_list(value, condition=none) %}arraySort({{ collect(value, condition) }}){% endmacro %}
{% macro list_by_item(value, item) %}arrayMap(pair -> pair.2, arraySort(groupArray(({{ item }}, {{ value }})))){% endmacro %}

{% macro unnest(relation, where=none) -%}
    (SELECT *, {{ kwargs | join(', ') }} FROM {{ relation }} AS source ARRAY JOIN {% for name, array in kwargs.items() %}{{ array }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}{{ ' WHERE ' ~ where if where }})
{%- endmacro %}
{% macro enumerate(relation, array, value, position) -%}
    {{ unnest(relation, **{value: array, position: 'arrayEnumerate(%s)' % array}) }}
{%- endmacro %}
{% macro unnest_or_null(relation, array, value) -%}
    (SELECT *, {{ value }} FROM {{ relation }} AS source LEFT ARRAY JOIN arrayMap(kept -> toNullable(kept), {{ array }}) AS {{ value }})
{%- endmacro %}
{# A subquery that names the outer row is slow, and cannot read a shared table expression. #}
{% macro exists(relation, pairs, where=none, alike={}) -%}
    ifNull(({% for value in alike.values() %}[{{ value }}], {% endfor %}{{ pairs.values() | join(', ') }}) IN (
    {{- 'SELECT ' }}{% for column in alike %}[{{ column }}], {% endfor %}{{ pairs | join(', ') }} FROM {{ relation }}{{ ' WHERE ' ~ where if where }}), FALSE)
{%- endmacro %}
{# Each thread takes the next numbers for its block of rows. #}
{% macro row_id() %}toInt64(rowNumberInAllBlocks() + 1){% endmacro %}
{% macro numbered(relation, number, by=none) -%}
    (SELECT *, {{ 'toInt64(row_number() OVER (ORDER BY %s))' % by if by else row_id() }} AS {{ number }} FROM {{ relation }} AS source)
{%- endmacro %}
{% macro steady_id(keys) %}toInt64(row_number() OVER (ORDER BY {{ keys | join(', ') }})){% endmacro %}

{% set _table = 'ENGINE = MergeTree ORDER BY ()' %}
{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% macro create_work(table, query, mark=none) -%}
{% if '.' in table %}CREATE TABLE {{ table }} {{ _table }}{{ ' COMMENT ' ~ mark if mark }}{% else %}CREATE TEMPORARY TABLE {{ table }} ENGINE = Memory{% endif %} AS
{{ query }}
{%- endmacro %}
{% macro drop_work(table) %}DROP {{ 'TEMPORARY ' if '.' not in table }}TABLE IF EXISTS {{ table }} SYNC{% endmacro %}
{% macro create(kind, relation, query, mark, replace=false) -%}
CREATE {{ 'OR REPLACE ' if replace }}{{ kind }} {{ relation }} {{ _table ~ ' ' if kind == 'TABLE' }}COMMENT {{ mark }} AS
{{ standalone('SELECT * FROM (\n%s\n)' % query) if kind == 'VIEW' else query }}
{%- endmacro %}
{% macro mark(kind, relation, mark) %}{% endmacro %}
{% macro rename(table, schema, name) %}RENAME TABLE {{ table }} TO {{ schema }}.{{ name }}{% endmacro %}
{% macro replace_rows(table, query) %}{% endmacro %}
{% macro create_schema(schema) %}CREATE DATABASE IF NOT EXISTS {{ schema }}{% endmacro %}
{% macro catalogue_options(mark) %}{{ _table }} COMMENT {{ mark }} SETTINGS data_type_default_nullable = 1{% endmacro %}
{% macro relations(schema) -%}
SELECT database AS schema_name, name, if(engine = 'View', 'VIEW', 'TABLE') AS kind, nullif(comment, '') AS comment
FROM system.tables
{% if schema %}
WHERE database = {{ schema | literal }}
{% else %}
WHERE database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA') AND NOT startsWith(name, '.inner')
{% endif %}
ORDER BY 1, 2
{%- endmacro %}

{% macro script_start() -%}
-- Run it with: clickhouse-client --queries-file SCRIPT.sql
{%- endmacro %}
{% macro begin() %}SET {{ _listed(needed_settings) }}{% endmacro %}
{% macro commit() %}{% endmacro %}

{# For the adapter alone #}
{% macro find_schema(schema) %}SELECT 1 FROM system.databases WHERE name = {{ schema | literal }}{% endmacro %}
{% macro describe(query) %}DESCRIBE (SELECT * FROM (
{{ query }}
)){% endmacro %}
{# Bytes that are not UTF-8 go in hexadecimal, as the driver gives them. #}
{% macro _readable(value) %}{% set text = engine.text(value) %}if(isValidUTF8({{ text }}), {{ text }}, lower(hex({{ text }}))){% endmacro %}
{% macro for_export(query, columns) -%}
SELECT
{% for column in columns %}
    {% set cell = column.name | name %}
    {{ {'VARCHAR': _readable(cell), 'VARCHAR[]': 'arrayMap(cell -> %s, %s)' % (_readable('cell'), cell)}.get(column.duckdb_type, cell) }} AS c{{ loop.index0 }}{{ ',' if not loop.last }}
{% endfor %}
FROM (
{{ query }}
)
{%- endmacro %}
{% macro cancel(query_id) %}KILL QUERY WHERE query_id = {{ query_id | literal }}{% endmacro %}
{% macro settings(names) %}SELECT name, value, readonly FROM system.settings WHERE name IN ({{ names | map('literal') | join(', ') }}){% endmacro %}
