{# DuckDB exports a query's rows. Parquet would round a 128-bit integer, so that travels as text. #}
COPY (
    SELECT
    {% for column in columns %}
        {{ engine.text(column.name | name) if column.duckdb_type.endswith('HUGEINT') else column.name | name }} AS c{{ loop.index0 }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM (
{{ query }}
    )
) TO {{ path | literal }} (FORMAT parquet)
