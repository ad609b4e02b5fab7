{# The `items` of a --next run as the plain ones that they stand for. One that is in no pair of orders has no rows. #}
SELECT
    coalesce(items.segment_id, 1) AS segment_id, plain.item, plain.source_item, items.code,
    coalesce(items.row_count, 0) AS row_count, items.checksum, coalesce(items.source_item % 2 = 1, FALSE) AS later
FROM {{ tables.plain_items }} AS plain
LEFT JOIN (
{{ items }}
) AS items ON items.source_item - items.source_item % 2 = plain.number
