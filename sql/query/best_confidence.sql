{# The highest confidence of any rule. The best rule has one item on the rhs. #}
{% from 'macros.sql' import share %}
SELECT max({{ share('links.count', 'lhs.count') }})
FROM (
    SELECT count, {{ engine.unnest(lhs_id='subsets') }} FROM {{ tables.itemsets }} AS itemsets
    WHERE length BETWEEN 2 AND {{ longest }}
) AS links
JOIN {{ tables.itemsets }} AS lhs ON lhs.id = links.lhs_id
