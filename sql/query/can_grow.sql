{# Whether the join step would give anything from the itemsets of k items. #}
SELECT 1 FROM {{ tables.itemsets }} AS itemsets WHERE length = {{ k }} GROUP BY prefix_id HAVING count(*) > 1 LIMIT 1
