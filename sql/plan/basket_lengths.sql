{# How many baskets there are with each number of codes and of head items, and the lowest number among them.
   Each row also says how many rows of the source went into all the baskets. #}
{% from 'mine/scan.sql' import scan %}
SELECT
    codes, head_items, count(*) AS baskets, min(basket) AS first_basket,
    (SELECT sum(row_count) FROM {{ tables.codes }} AS codes) AS source_rows
FROM (
    SELECT basket, coalesce({{ engine.length('codes') }}, 0) AS codes, {{ engine.popcount('mask') if head else 0 }} AS head_items
    FROM {{ scan(tables.baskets) }} AS baskets
) AS lengths
GROUP BY codes, head_items
