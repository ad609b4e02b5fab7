{# A `run`'s frequent items in any one `segment_id`, but none that is `excluded`. A pair needs one that is `asked` for. #}
SELECT last_item AS code, itemsets.segment_id, count, n, {{ 'TRUE' if asked is none else 'id IN (%s)' % (asked | join(', ') or 0) }} AS is_asked
FROM {{ run.tables.itemsets }} AS itemsets
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = itemsets.segment_id
WHERE length = 1 AND id NOT IN ({{ excluded | join(', ') or 0 }}){{ ' AND itemsets.segment_id = %d' % segment_id if segment_id }}
