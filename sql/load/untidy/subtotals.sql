{# The items in a `column` whose `quantity` is always the sum of those of their transaction's other lines, as that of
   "Subtotal" is. Transactions go by their `keys`. With `first`, only that many rows are read. #}
{% set key = keys | map('name') | join(', ') %}
SELECT typed, NULL::VARCHAR AS meant, count(*) AS lines
FROM (
    SELECT typed, 2 * number = sum(number) OVER same AS is_sum, count(*) OVER same > 2 AS adds_up
    FROM (
        SELECT {{ key }}, {{ column | name }} AS typed, TRY_CAST({{ quantity | name }} AS DOUBLE) AS number
        FROM {{ table }}{{ ' LIMIT %d' % first if first }}
    )
    WINDOW same AS (PARTITION BY {{ key }})
)
WHERE typed IS NOT NULL
GROUP BY typed
HAVING bool_and(is_sum) AND count(*) FILTER (adds_up) > 4
