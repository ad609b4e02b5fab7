{# For each of a `run`'s `segment_ids`: how many items it has, as level 0, and how many itemsets at each level. #}
SELECT segment_id, 0 AS level, count(DISTINCT item) AS size
FROM {{ run.tables['items'] }} AS items
WHERE segment_id IN ({{ segment_ids | join(', ') }})
GROUP BY segment_id
UNION ALL
SELECT segment_id, length AS level, count(*) AS size
FROM {{ run.tables.itemsets }} AS itemsets
WHERE segment_id IN ({{ segment_ids | join(', ') }})
GROUP BY segment_id, length
