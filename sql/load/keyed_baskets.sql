{# Baskets that Python wrote to the one of `paths`, each a JSON array of a key and its items. `columns` has their types. #}
(
SELECT
    CAST(cells[1] AS {{ columns[0].duckdb_type }}) AS tid,
    CAST(cells[2:] AS {{ columns[1].duckdb_type }}) AS items
FROM {% include 'load/arrays.sql' %}

) AS source
