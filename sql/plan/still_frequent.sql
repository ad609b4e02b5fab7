{# Rewrites level_k after the minimum counts have risen. #}
SELECT itemsets.*
FROM {{ tables['level_' ~ k] }} AS itemsets
JOIN {{ tables.segments }} AS segments ON segments.segment_id = itemsets.segment_id
WHERE itemsets.count >= segments.min_count
