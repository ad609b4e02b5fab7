{# Writes given: the `pairs` of a `run`'s items, and those items. #}
WITH pairs AS {{ engine.shared() }}(
{{ pairs }}
)
SELECT
    (SELECT CAST(max(code) AS BIGINT) FROM {{ run.tables['items'] }} AS items) + {{ engine.row_id() }} AS id, 2 AS length,
    code_2 AS last_item, CAST(code_1 AS BIGINT) AS prefix_id, CAST(code_2 AS BIGINT) AS sibling_id
FROM pairs
UNION ALL
SELECT DISTINCT code, 1, code, 0, 0 FROM {{ engine.unnest('pairs', code=engine.array(['code_1', 'code_2'])) }} AS items
