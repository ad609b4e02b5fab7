{# Reads itemsets. Writes given: those that are not wanted themselves. Other transactions than the holders have them
   too, and are yet to be counted. #}
{% from 'mine/sides.sql' import has_each %}
SELECT *
FROM {{ tables.itemsets }} AS itemsets
WHERE NOT EXISTS (
    SELECT 1
    FROM (SELECT id FROM {{ tables.itemsets }} AS itemsets WHERE {{ has_each(tables, 'itemsets', sets) }}) AS wanted
    WHERE wanted.id = itemsets.id
)
