{# Reads given, and the levels that counted it in the other transactions. Rewrites itemsets with the whole counts. #}
SELECT
    itemsets.id, itemsets.segment_id, itemsets.length,
    itemsets.count + coalesce(others.count, 0) AS count,
    itemsets.prefix_id, itemsets.last_item, itemsets.codes, itemsets.subsets,
    given.id IS NULL AS wanted
FROM {{ tables.itemsets }} AS itemsets
LEFT JOIN {{ tables.given }} AS given ON given.id = itemsets.id
LEFT JOIN (
{% for k in range(1, depth + 1) %}
    SELECT id, count FROM {{ tables['level_' ~ k] }} AS counted{{ ' UNION ALL' if not loop.last }}
{% endfor %}
) AS others ON others.id = given.id
