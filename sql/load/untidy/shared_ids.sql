{# How often the `keys` of a transaction of `table` come again in another file with other items, and whether such a
   transaction has an `item` in two files. One in `step` of the transactions is looked at. #}
{% set key = keys | map('name') | join(', ') %}
SELECT coalesce(sum(baskets - 1), 0), bool_or(len(items) > len(list_distinct(items)))
FROM (
    SELECT count(DISTINCT sqlminer_items) AS baskets, flatten(list(sqlminer_items)) AS items
    FROM (
        SELECT {{ key }}, list_sort(list_distinct(list({{ item | name }}))) AS sqlminer_items
        FROM {{ table }}
        WHERE {{ keys[0] | name }} IS NOT NULL AND hash({{ key }}) % {{ step }} = 0
        GROUP BY {{ key }}, sqlminer_file
    )
    GROUP BY {{ key }}
)
WHERE baskets > 1
