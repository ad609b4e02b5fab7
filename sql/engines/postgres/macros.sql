{# PostgreSQL's spellings. See ../required.sql and ../standard.sql. #}

{% macro real(value) %}CAST({{ value }} AS DOUBLE PRECISION){% endmacro %}
{# Text sorts by bytes, as in the other engines, whatever the database's locale. #}
{% macro byte_order(value) -%}
    CASE WHEN CAST(pg_typeof({{ value }}) AS TEXT) IN ('text', 'character varying', 'character')
        THEN CAST({{ value }} AS TEXT) END COLLATE "C", {{ value }}
{%- endmacro %}
{# Unlike IS NOT DISTINCT FROM, this can be a hash join. #}
{% macro same(a, b) %}ARRAY[{{ a }}] = ARRAY[{{ b }}]{% endmacro %}
{% macro quotient(a, b) %}CAST(div({{ a }}, {{ b }}) AS BIGINT){% endmacro %}
{% macro spelling(value) %}(CAST({{ value }} AS TEXT) COLLATE "default"){% endmacro %}
{# Only an ICU collation ignores form, and ICU knows the case of every letter whatever the database's locale. #}
{% macro folded(text, ignores) -%}
    {% set parted = '(normalize(%s, NFD) COLLATE "und-x-icu")' % text if 'form' in ignores else text %}
    {% set plain = "regexp_replace(%s, E'[\\\\u0300-\\\\u036f]', '', 'g')" % parted if 'accents' in ignores else parted %}
    {{- 'lower(%s)' % plain if 'case' in ignores else plain }}
{%- endmacro %}
{% macro hash(values) %}hash_record_extended(ROW({{ values | join(', ') }}), 0){% endmacro %}
{# How a time is printed depends on the session's TimeZone and DateStyle. In JSON it depends only on the first.
   coalesce() takes a domain for the type that it is made from. #}
{% macro checksum(values, as_printed) -%}
    CAST(hashtext(CAST(ROW(
    {%- for value in values %}{% if as_printed %}{{ value }}{% else %}CASE
            WHEN pg_typeof(coalesce({{ value }}, NULL)) = CAST('timestamptz' AS REGTYPE)
                THEN CAST(extract(EPOCH FROM CAST(to_json({{ value }}) #>> '{}' AS TIMESTAMPTZ)) AS TEXT)
            ELSE CAST(to_json({{ value }}) AS TEXT)
        END{% endif %}{{ ', ' if not loop.last }}{% endfor -%}
    ) AS TEXT)) >> 8 AS BIGINT)
{%- endmacro %}

{% macro bit_xor(a, b) %}({{ a }} # {{ b }}){% endmacro %}
{% macro popcount(word) %}bit_count(CAST({{ word }} AS BIT(64))){% endmacro %}

{% macro series(first, last) -%}
    ARRAY(SELECT generate_series(CAST({{ first }} AS BIGINT), CAST({{ last }} AS BIGINT)))
{%- endmacro %}
{% macro overlaps(a, b) %}({{ a }} && {{ b }}){% endmacro %}
{% macro gather(value, condition=none) -%}
    array_agg(DISTINCT {{ value }} ORDER BY {{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }}
{%- endmacro %}
{% macro item_list(value, condition=none) -%}
    array_agg({{ value }} ORDER BY {{ byte_order(value) }}){{ ' FILTER (WHERE %s)' % condition if condition }}
{%- endmacro %}

{% import 'engines/unnest_in_select.sql' as in_select %}
{% set unnest, enumerate = in_select.unnest, in_select.enumerate %}
{% macro unnest_or_null(relation, array, value) -%}
    {{ engine.unnest(relation, **{value: "CASE WHEN cardinality(%s) > 0 THEN %s ELSE '{NULL}' END" % (array, array)}) }}
{%- endmacro %}
{% macro fence() %}OFFSET 0{% endmacro %}

{# Few working tables are TEMPORARY: that takes a privilege of its own, and rules out parallel plans. #}
{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% macro create_work(table, query, mark=none) %}CREATE {{ 'TEMPORARY' if table.startswith('"pg_temp"') else 'UNLOGGED' }} TABLE {{ table }} AS
{{ query }}{% endmacro %}
{% macro analyze(table) %}ANALYZE {{ table }}{% endmacro %}
{# Inside a transaction only TRUNCATE gives the disk space back at once. #}
{% macro drop_work(table) %}TRUNCATE {{ table }}; DROP TABLE {{ table }}{% endmacro %}

{% macro primary_key() %} PRIMARY KEY{% endmacro %}
{% import 'engines/postgres/guest.sql' as guest %}
{% set take_turn, wait_for_readers, replace_view = guest.take_turn, guest.wait_for_readers, guest.replace_view %}
{% set allow_deletes, share_catalogue, copy_grants = guest.allow_deletes, guest.share_catalogue, guest.copy_grants %}
{% set hand_over, create_schema, mark_if_new = guest.hand_over, guest.create_schema, guest.mark_if_new %}
{% set sweep, release = guest.sweep, guest.release %}

{% macro script_start() -%}
-- Run it with: psql -v ON_ERROR_STOP=1 -f SCRIPT.sql
{%- endmacro %}
{% macro begin() %}BEGIN;
{{ tune() }}{% endmacro %}
{# Compiling takes longer than these statements run, and without indexes a nested loop is quadratic. #}
{% macro tune() -%}
SET LOCAL jit = off;
SET LOCAL enable_nestloop = off;
SET LOCAL enable_mergejoin = off;
SET LOCAL client_min_messages = warning;
SELECT set_config('work_mem', '128MB', true) FROM pg_settings WHERE name = 'work_mem' AND CAST(setting AS BIGINT) < 128 * 1024
{%- endmacro %}

{% macro mapped(array, expression, with_place=false) -%}
    array_remove(ARRAY(SELECT {{ expression }} FROM unnest({{ array }}) {{ 'WITH ORDINALITY AS cells (cell, place)' if with_place else 'AS cell' }}), NULL)
{%- endmacro %}
{% macro split(text, separator) %}string_to_array({{ text }}, {{ separator | literal }}){% endmacro %}
{% macro matches(text, pattern) %}({{ text }} ~ {{ pattern | literal }}){% endmacro %}
{% macro all_matches(text, pattern) -%}
    ARRAY(SELECT found[1] FROM regexp_matches({{ text }}, {{ pattern | literal }}, 'g') AS found)
{%- endmacro %}
{% macro cell_named(query, pattern) -%}
    {% set name %}(
        SELECT name FROM json_object_keys((SELECT to_json(source.*) FROM (
{{ query }}
        ) AS source LIMIT 1)) AS name WHERE name ~* {{ pattern | literal }} LIMIT 1
    ){% endset -%}
    CASE WHEN {{ name }} IS NOT NULL THEN to_json(source.*) ->> {{ name }} END
{%- endmacro %}
{% macro json_text(json) %}(CAST({{ json }} AS JSON) #>> '{}'){% endmacro %}
{# Plain SQL cannot raise an error, but a failed cast quotes its input. #}
{% macro fail(message) %}CAST(CAST({{ message }} AS INTEGER) AS TEXT){% endmacro %}
{% macro relations(schema) -%}
SELECT
    CASE WHEN relpersistence = 't' THEN 'pg_temp' ELSE CAST(nspname AS TEXT) END AS schema_name,
    CAST(relname AS TEXT) AS name,
    CASE WHEN relkind = 'v' THEN 'VIEW' ELSE 'TABLE' END AS kind,
    obj_description(pg_class.oid, 'pg_class') AS comment,
    NOT pg_has_role(relowner, 'USAGE') AS is_others
FROM pg_class
JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
{% if schema %}
    AND nspname = {{ schema | literal }}
{% else %}
    AND NOT relispartition
    AND (pg_namespace.oid = pg_my_temp_schema() OR nspname !~ '^pg_|^information_schema$')
    AND has_schema_privilege(pg_namespace.oid, 'USAGE')
{% endif %}
ORDER BY 1, 2
{%- endmacro %}

{# For the adapter alone #}
{% macro may_use_temp() -%}
SELECT has_database_privilege(current_database(), 'TEMPORARY') AND current_setting('transaction_read_only') = 'off'
{%- endmacro %}
{% macro settings(names) %}SELECT name, setting FROM pg_settings WHERE name IN ({{ names | map('literal') | join(', ') }}){% endmacro %}
{% macro set_local(settings) -%}
SELECT {% for name, value in settings.items() %}set_config('{{ name }}', {{ value | literal }}, true){{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}
{# JSON escapes control characters, so with these for quote and delimiter CSV changes nothing. #}
{% macro copy_json(query, columns) -%}
COPY (SELECT to_json(exported) FROM (
SELECT
{% for column in columns %}
    {% set cell = 'c%d' % loop.index0 %}
    {{ 'CAST(%s AS %s) AS ' % (cell, column.duckdb_type) if column.duckdb_type.startswith('VARCHAR') }}{{ cell }}{{ ',' if not loop.last }}
{% endfor %}
FROM (
{{ query }}
) AS answer ({% for _ in columns %}c{{ loop.index0 }}{{ ', ' if not loop.last }}{% endfor %})
) AS exported
) TO STDOUT (FORMAT csv, QUOTE E'\x01', DELIMITER E'\x02', ENCODING 'UTF8')
{%- endmacro %}
{% macro describe_type(oid) -%}
WITH RECURSIVE made_from AS (
    SELECT CAST({{ oid }} AS OID) AS oid, false AS is_array, 0 AS depth
    UNION ALL
    SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, is_array OR typcategory = 'A', depth + 1
    FROM made_from JOIN pg_type USING (oid)
    WHERE typtype = 'd' OR typcategory = 'A'
)
SELECT CAST(typname AS TEXT), CAST(typcategory AS TEXT), is_array FROM made_from JOIN pg_type USING (oid) ORDER BY depth DESC LIMIT 1
{%- endmacro %}
{% macro find_schema(schema) %}SELECT 1 FROM pg_namespace WHERE nspname = {{ schema | literal }}{% endmacro %}
