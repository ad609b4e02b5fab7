{# Rows that Python wrote to `path`. Each line is a batch of them: a JSON array for each of the `columns`. #}
(
SELECT
{% for column in columns %}
    {% set ignores = ignored.get(column.name, ()) if column.kind == 'text' else () %}
    {% set cells = 'unnest(c%d)' % loop.index0 %}
    {{ 'rtrim' if 'padding' in ignores }}(CAST({{ cells }} AS {{ column.duckdb_type }})){{ ' COLLATE NOCASE' if 'case' in ignores }} AS {{ column.name | name }}{{ ',' if not loop.last }}
{% endfor %}
FROM read_json({{ path | literal }}, format = 'newline_delimited', hive_partitioning = false, maximum_object_size = {{ longest_line }}, columns = {
{% for column in columns %}
    c{{ loop.index0 }}: '{{ 'BIGINT' if column.duckdb_type == 'BIGINT' else 'VARCHAR' }}[]',
{% endfor %}
})
) AS source
