{# About how many items will get a code, and how many rows they have. #}
SELECT count(*), coalesce(sum(row_count), 0)
FROM {{ tables['items'] }} AS items
JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
WHERE items.row_count >= segments.min_count
