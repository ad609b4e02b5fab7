{# Reads order_pairs and plain_items. Rewrites order_pairs with a number for each item. #}
SELECT {{ 'segment, ' if source.by }}pair, number + CASE WHEN later THEN 1 ELSE 0 END AS item
FROM {{ tables.order_pairs }} AS lines
LEFT JOIN {{ tables.plain_items }} AS items ON items.source_item = lines.item
