{# Every item of the source; the frequent ones have their codes. #}
SELECT items.segment_id AS segment_id, items.item, items.source_item AS source_item, frequent.last_item AS code,
    items.{{ 'source_rows' if targeted else 'row_count' }} AS row_count, items.checksum
FROM {{ tables['items'] }} AS items
LEFT JOIN {{ tables.codes }} AS codes ON codes.segment_id = items.segment_id AND codes.source_item = items.source_item
LEFT JOIN {{ tables.itemsets }} AS frequent ON frequent.length = 1 AND frequent.id = codes.code
WHERE items.is_item
