{# DuckDB reads back the rows that an engine exported, under their own names and types. In an engine whose arrays
   cannot be NULL, `empty_is_null`. #}
SELECT
{% for column in columns %}
    {% set cell = 'c%d' % loop.index0 %}
    CAST({{ 'nullif(%s, [])' % cell if empty_is_null is defined and column.kind == 'list' else cell }} AS {{ column.duckdb_type }}) AS {{ column.name | name }}{{ ',' if not loop.last }}
{% endfor %}
{% if format == 'json' %}
FROM read_json({{ path | literal }}, format = 'newline_delimited', hive_partitioning = false, columns = {
{% for column in columns %}
    c{{ loop.index0 }}: {{ column.duckdb_type | literal }}{{ ',' if not loop.last }}
{% endfor %}
})
{% else %}
FROM read_parquet({{ path | literal }}, hive_partitioning = false)
{% endif %}
