{# The `most` commonest of a `run`'s frequent items in one `segment_id`, with their counts. #}
SELECT {{ engine.spelling('items.item') }} AS item, itemsets.count
FROM {{ run.tables.itemsets }} AS itemsets
JOIN {{ run.tables['items'] }} AS items ON items.code = itemsets.id
WHERE length = 1 AND itemsets.segment_id = {{ segment_id }}{{ ' AND items.later' if run.next }}
ORDER BY itemsets.count DESC, itemsets.id DESC
LIMIT {{ most }}
