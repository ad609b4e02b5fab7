{# Trino's spellings. See ../required.sql and ../standard.sql. #}

{% macro text_type() %}VARCHAR{% endmacro %}
{# Division rounds a decimal to the nearest. #}
{% macro quotient(a, b) %}CAST((({{ a }}) - ({{ a }}) % {{ b }}) / {{ b }} AS BIGINT){% endmacro %}
{% macro without_nan(value) %}if(NOT is_nan({{ value }}), {{ value }}){% endmacro %}
{% macro equals_text(value, text) %}{{ spelling(value) }} = {{ text }}{% endmacro %}
{% macro timestamp_type() %}TIMESTAMP(6){% endmacro %}
{% macro zoned_timestamp_type() %}TIMESTAMP(6) WITH TIME ZONE{% endmacro %}
{% macro utc_now() %}CAST(current_timestamp(6) AT TIME ZONE 'UTC' AS TIMESTAMP(6)){% endmacro %}
{% macro moment(text) -%}
    CAST(try_cast(replace({{ text }}, 'T', ' ') AS {{ zoned_timestamp_type() }}) AT TIME ZONE 'UTC' AS VARCHAR)
{%- endmacro %}
{% macro hash(values) -%}
    from_big_endian_64(xxhash64(to_utf8(concat_ws(',', {% for value in values %}{{ engine.text(value) }}{{ ', ' if not loop.last }}{% endfor %}))))
{%- endmacro %}
{% macro checksum(values, as_printed) %}bitwise_right_shift({{ hash(values) }}, 40){% endmacro %}

{# A cast would write 1.5 as 1.5E0. #}
{% macro spelling(value) -%}
    if(typeof({{ value }}) IN ('double', 'real'), nullif(format('%s', try_cast({{ engine.text(value) }} AS DOUBLE)), 'null'), {{ engine.text(value) }})
{%- endmacro %}
{% macro folded(text, ignores) -%}
    {% set parted = 'normalize(%s, NFD)' % text if 'form' in ignores else text %}
    {% set plain = "regexp_replace(%s, '\\p{Mn}', '')" % parted if 'accents' in ignores else parted %}
    {{- 'lower(%s)' % plain if 'case' in ignores else plain }}
{%- endmacro %}
{% macro split(text, separator) %}split({{ text }}, {{ separator | literal }}){% endmacro %}
{% macro json_text(json) %}json_extract_scalar({{ json }}, '$'){% endmacro %}
{% macro fail(message) %}CAST(fail({{ message }}) AS VARCHAR){% endmacro %}
{# A column cannot be read by a name that is found as the statement runs. Its presence can be seen, so this stops there. #}
{% macro cell_named(query, pattern) -%}
    if(regexp_like(typeof((SELECT * FROM (
{{ query }}
    ) AS source LIMIT 0)), {{ ('(?i)(^row[(]|, )"?(%s)' % pattern.lstrip('^').replace('$', '"? ')) | literal }}), {{ fail(
        "'The source has a quantity, which a script for Trino cannot read. Write it with --keep-returns, and leave returns out with --where.'"
    ) }})
{%- endmacro %}

{% macro bit(position) %}bitwise_left_shift(BIGINT '1', CAST({{ position }} AS INTEGER)){% endmacro %}
{% macro shift_left(value, bits) %}bitwise_left_shift(CAST({{ value }} AS BIGINT), {{ bits }}){% endmacro %}
{% macro shift_right(value, bits) %}bitwise_right_shift_arithmetic(CAST({{ value }} AS BIGINT), CAST({{ bits }} AS INTEGER)){% endmacro %}
{% macro bit_and(a, b) %}bitwise_and({{ a }}, {{ b }}){% endmacro %}
{% macro bit_xor(a, b) %}bitwise_xor({{ a }}, {{ b }}){% endmacro %}
{% macro bit_or(words) %}{{ 'bitwise_or(%s, %s)' % (words[0], bit_or(words[1:])) if words[1:] else words[0] }}{% endmacro %}
{% macro bit_or_agg(word) %}bitwise_or_agg({{ word }}){% endmacro %}
{% macro popcount(word) %}bit_count({{ word }}, 64){% endmacro %}

{% macro element(array, position) %}element_at({{ array }}, {{ position }}){% endmacro %}
{% macro has(array, value) %}contains({{ array }}, {{ value }}){% endmacro %}
{% macro after(array, position) %}slice({{ array }}, {{ position }} + 1, cardinality({{ array }})){% endmacro %}
{% macro append(array, value) %}({{ array }} || {{ value }}){% endmacro %}
{% macro concat(a, b) %}(coalesce({{ a }}, ARRAY[]) || {{ b }}){% endmacro %}
{% macro series(first, last) %}sequence({{ first }}, {{ last }}){% endmacro %}
{% macro overlaps(a, b) %}arrays_overlap({{ a }}, {{ b }}){% endmacro %}
{% macro array_text(array) %}array_join({{ array }}, ','){% endmacro %}
{% macro mapped(array, expression, with_place=false) -%}
    {% set results = 'zip_with(%s, sequence(1, cardinality(%s)), (cell, place)' % (array, array) if with_place else 'transform(%s, cell' % array %}
    {{- 'filter(%s -> %s), kept -> kept IS NOT NULL)' % (results, expression) }}
{%- endmacro %}
{% macro item_list(value, condition=none) %}array_sort({{ engine.collect(value, condition) }}){% endmacro %}
{% macro gather(value, condition=none) %}array_distinct({{ item_list(value, condition) }}){% endmacro %}

{# Rows are dealt into parts that are numbered apart, so none go through one node and a popular item stays spread. #}
{% set _parts = 32 %}
{% macro _in_part(part, order) -%}
    (bitwise_left_shift(CAST({{ part }} AS BIGINT), 32) + row_number() OVER (PARTITION BY {{ part }}{{ ' ORDER BY ' ~ order if order }}))
{%- endmacro %}
{% macro numbered(relation, number, by=none) -%}
    (SELECT *, {{ _in_part(number ~ '_part', by) }} AS {{ number }}
    FROM (SELECT *, random({{ _parts }}) AS {{ number }}_part FROM {{ relation }} AS source) AS source)
{%- endmacro %}
{% macro steady_id(keys) %}{{ _in_part('bitwise_and(%s, %d)' % (hash(keys), _parts - 1), keys | join(', ')) }}{% endmacro %}
{# Trino works a common table expression out again at each use. The adapter makes tables of those with this comment. #}
{% macro shared() %}/* shared */ {% endmacro %}

{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% import 'engines/comment_in_create.sql' as commented %}
{% set create_work, create, mark = commented.create_work, commented.create, commented.mark %}
{% macro rename(table, schema, name) %}ALTER TABLE {{ table }} RENAME TO {{ schema }}.{{ name }}{% endmacro %}
{% macro replace_rows(table, query) %}{% endmacro %}
{% macro catalogue_options(mark) %}COMMENT {{ mark }}{% endmacro %}
{% macro current_schema() %}current_schema{% endmacro %}
{% macro relations(schema) -%}
{% set catalog, _, name = (schema or '').lower().rpartition('.') %}
SELECT table_schema AS schema_name, tables.table_name AS name, if(table_type = 'VIEW', 'VIEW', 'TABLE') AS kind, comment
FROM {{ (catalog | name) ~ '.' if catalog }}information_schema.tables AS tables
LEFT JOIN system.metadata.table_comments AS comments
    ON catalog_name = {{ catalog | literal if catalog else 'current_catalog' }} AND schema_name = table_schema AND comments.table_name = tables.table_name
WHERE table_schema = {{ name | literal if schema else 'current_schema' }}
ORDER BY 1, 2
{%- endmacro %}

{% macro script_start() -%}
-- Run it with: trino --server URL --catalog CATALOG --schema SCHEMA --file SCRIPT.sql
{%- endmacro %}
{% macro begin() %}{% endmacro %}
{% macro commit() %}{% endmacro %}

{# For the adapter alone #}
{% macro find_schema(schema) -%}
{% set catalog, _, name = schema.lower().rpartition('.') %}
SELECT 1 FROM {{ (catalog | name) ~ '.' if catalog }}information_schema.schemata WHERE schema_name = {{ name | literal }}
{%- endmacro %}
