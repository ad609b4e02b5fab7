{# Reads tail_pairs. The most partners that one item has, and how often a partner would be looked for in a basket. #}
SELECT coalesce(max(partners), 0), coalesce(sum(partners * items.count), 0)
FROM (SELECT item_1, count(*) AS partners FROM {{ tables.tail_pairs }} AS pairs GROUP BY item_1) AS firsts
JOIN {{ tables.level_1 }} AS items ON items.id = firsts.item_1
