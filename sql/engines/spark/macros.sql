{# Spark SQL's spellings. See ../required.sql and ../standard.sql. #}

{% macro text_type() %}STRING{% endmacro %}
{% macro timestamp_type() %}TIMESTAMP_NTZ{% endmacro %}
{% macro zoned_timestamp_type() %}TIMESTAMP_LTZ{% endmacro %}
{% macro utc_now() %}convert_timezone('UTC', localtimestamp()){% endmacro %}
{% macro quotient(a, b) %}({{ a }}) DIV {{ b }}{% endmacro %}
{% macro spelling(value) %}collate(CAST({{ value }} AS STRING), 'UTF8_BINARY'){% endmacro %}
{% macro folded(text, ignores) -%}
    {% set lower = 'lower(%s)' % text if 'case' in ignores else text %}
    {{- "collate(%s, 'UNICODE%s')" % (lower, '_AI' if 'accents' in ignores else '') if 'form' in ignores else lower }}
{%- endmacro %}
{% macro hash(values) %}xxhash64({{ values | join(', ') }}){% endmacro %}
{% macro checksum(values, as_printed) %}shiftright(xxhash64({{ values | join(', ') }}), 40){% endmacro %}

{% macro shift_left(value, bits) %}shiftleft({{ value }}, {{ bits }}){% endmacro %}
{% macro shift_right(value, bits) %}shiftright({{ value }}, {{ bits }}){% endmacro %}
{% macro bit(position) %}shiftleft(1L, CAST({{ position }} AS INT)){% endmacro %}

{% macro array(values) %}array({{ values | join(', ') }}){% endmacro %}
{% macro element(array, position) %}try_element_at({{ array }}, CAST({{ position }} AS INT)){% endmacro %}
{% macro after(array, position) %}slice({{ array }}, {{ position }} + 1, size({{ array }})){% endmacro %}
{% macro series(first, last) %}sequence({{ first }}, {{ last }}){% endmacro %}
{% macro overlaps(a, b) %}arrays_overlap({{ a }}, {{ b }}){% endmacro %}
{% macro has(array, value) %}array_contains({{ array }}, {{ value }}){% endmacro %}
{% macro gather(value, condition=none) -%}
    sort_array(collect_set({{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }})
{%- endmacro %}
{% macro item_list(value, condition=none) -%}
    sort_array(collect_list({{ value }}){{ ' FILTER (WHERE %s)' % condition if condition }})
{%- endmacro %}
{% macro list_by_item(value, item) -%}
    sort_array(collect_list(named_struct('item', {{ item }}, 'value', {{ value }}))).value
{%- endmacro %}

{% macro unnest(relation, where=none) -%}
    (SELECT *, {% if kwargs | length == 1 %}explode({{ kwargs.values() | first }}) AS {{ kwargs | first }}
    {%- else %}inline(arrays_zip({{ kwargs.values() | join(', ') }})) AS ({{ kwargs | join(', ') }}){% endif %} FROM {{ relation }} AS source{{ ' WHERE ' ~ where if where }})
{%- endmacro %}
{% macro enumerate(relation, array, value, position) -%}
    {{ engine.unnest(relation, **{value: array, position: 'sequence(1, size(%s))' % array}) }}
{%- endmacro %}
{% macro unnest_or_null(relation, array, value) -%}
    (SELECT *, explode_outer({{ array }}) AS {{ value }} FROM {{ relation }} AS source)
{%- endmacro %}
{# Each partition numbers its own rows, so nothing is gathered in one place and a popular item stays spread. #}
{% macro row_id() %}(monotonically_increasing_id() + 1){% endmacro %}
{% macro numbered(relation, number, by=none) -%}
    (SELECT *, {{ row_id() }} AS {{ number }} FROM (SELECT * FROM {{ relation }} AS source{{ ' SORT BY ' ~ by if by }}) AS source)
{%- endmacro %}
{% macro steady_id(keys) -%}
    {% set part = 'pmod(%s, 64)' % hash(keys) %}
    (shiftleft({{ part }}, 32) + row_number() OVER (PARTITION BY {{ part }} ORDER BY {{ keys | join(', ') }}))
{%- endmacro %}
{% macro shared() %}{% endmacro %}

{% macro work_table(schema, name) %}{{ schema }}.{{ name }}{% endmacro %}
{% import 'engines/comment_in_create.sql' as commented %}
{% set create_work, create, mark = commented.create_work, commented.create, commented.mark %}
{# A run is a partition of the catalogue, so one write switches it and touches no other run. #}
{% macro catalogue_options(mark) -%}
    OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (run) COMMENT {{ mark }}
{%- endmacro %}
{% macro replace_rows(table, query) %}INSERT OVERWRITE {{ table }}
{{ query }}{% endmacro %}
{% macro record_run(runs, run, row) %}INSERT OVERWRITE {{ runs }} PARTITION (run = {{ run }})
SELECT * EXCEPT (run) FROM (
{{ row }}
) AS entered{% endmacro %}
{% macro rename(table, schema, name) %}ALTER TABLE {{ table }} RENAME TO {{ schema }}.{{ name }}{% endmacro %}
{% macro begin() %}{% endmacro %}
{% macro commit() %}{% endmacro %}

{% macro script_start() -%}
-- Run it with: spark-sql -f SCRIPT.sql
{%- endmacro %}
{# Spark SQL cannot look at a view's comment. So views are dropped only if the catalogue lists their run;
   any other view of such a name then makes CREATE VIEW fail. #}
{% macro check_own(catalogue, run, names) %}{% endmacro %}
{% macro drop_own_views(catalogue, run, views) -%}
DECLARE OR REPLACE VARIABLE sqlminer_prefix STRING;
SET VARIABLE sqlminer_prefix = (
    SELECT {{ (catalogue.qualified_schema ~ '.') | literal }} || CASE WHEN count(*) > 0 THEN '' ELSE '_sqlminer_no_' END
    FROM {{ catalogue.qualified('runs') }} WHERE lower(run) = {{ run | lower | literal }}
);
{% for view in views %}
DROP VIEW IF EXISTS IDENTIFIER(sqlminer_prefix || {{ view | literal }});
{% endfor %}
DROP TEMPORARY VARIABLE sqlminer_prefix
{%- endmacro %}

{% macro mapped(array, expression, with_place=false) -%}
    array_compact({{ 'zip_with(%s, sequence(1, size(%s)), (cell, place)' % (array, array) if with_place else 'transform(%s, cell' % array }} -> {{ expression }}))
{%- endmacro %}
{% macro split(text, separator) %}split({{ text }}, {{ ('\\Q' ~ separator ~ '\\E') | literal }}){% endmacro %}
{% macro cell_named(query, pattern) -%}
    {% set name %}(
        SELECT get(filter(json_object_keys(to_json(struct(*), map('ignoreNullFields', 'false'))), name -> name RLIKE {{ ('(?i)' ~ pattern) | literal }}), 0)
        FROM (
{{ query }}
        ) AS source LIMIT 1
    ){% endset -%}
    CASE WHEN {{ name }} IS NOT NULL THEN try_element_at(from_json(to_json(struct(source.*)), 'map<string,string>'), {{ name }}) END
{%- endmacro %}
{% macro json_text(json) %}from_json(concat('[', {{ json }}, ']'), 'array<string>')[0]{% endmacro %}
{% macro fail(message) %}raise_error({{ message }}){% endmacro %}
{% macro relations(schema) %}SHOW TABLE EXTENDED {{ 'IN ' ~ schema.split('.', 1) | map('name') | join('.') if schema }} LIKE '*'{% endmacro %}

{# For the adapter alone #}
{% macro refresh(table) %}REFRESH TABLE {{ table }}{% endmacro %}
{# Plain files. With no partition named, Spark writes the new ones before it deletes the old. #}
{% macro overwrite_files(runs, row) %}INSERT OVERWRITE {{ runs }} BY NAME
{{ row }}{% endmacro %}
{% macro drop_files(runs, run) %}ALTER TABLE {{ runs }} DROP IF EXISTS PARTITION (run = {{ run }}){% endmacro %}
{% macro describe(table) %}DESCRIBE TABLE EXTENDED {{ table }}{% endmacro %}
{% macro checkpoint(table, query) %}CREATE TEMPORARY VIEW {{ table }} AS -- then checkpointed and cached
{{ query }}{% endmacro %}
{% macro row_as_json() -%}
    to_json(struct(*), map(
        'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'
    ))
{%- endmacro %}
