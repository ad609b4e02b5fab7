{# Reads itemsets and rules_(r-1). Writes rules_r: the confident rules with r items on the rhs.
   Moving an item from the lhs to the rhs never raises the confidence, so only confident rules grow.
   Items move in ascending order, which makes each rule once.
   A run or a question may want only some `sides`, and so only some itemsets to `start` from. #}
{% from 'macros.sql' import at_least %}
{% from 'mine/sides.sql' import allowed, toward %}
WITH growing AS (
{% if r == 1 %}
    SELECT id AS itemset_id, count, -segment_id AS rhs_id, 0 AS last_moved, codes, subsets
    FROM {{ tables.itemsets }} AS itemsets
    WHERE length BETWEEN 2 AND {{ longest }}{{ ' AND ' ~ start if start }}
{% else %}
    SELECT rules.itemset_id, rules.count, rules.rhs_id, rules.last_moved, lhs.codes, lhs.subsets
    FROM {{ tables['rules_' ~ (r - 1)] }} AS rules
    JOIN {{ tables.itemsets }} AS lhs ON lhs.id = rules.lhs_id
    WHERE lhs.length > 1 AND lhs.last_item > rules.last_moved
{% endif %}
)
SELECT
    moves.itemset_id,
    lhs.id AS lhs_id,
    rhs.id AS rhs_id,
    lhs.segment_id AS segment_id,
    lhs.length AS lhs_length,
    {{ r }} AS rhs_length,
    moves.count AS count,
    lhs.count AS lhs_count,
    rhs.count AS rhs_count,
    moves.code AS last_moved
FROM {{ allowed(tables, engine.unnest('growing', code='codes', lhs_id='subsets'), sides, r, is_last) }} AS moves
JOIN {{ tables.itemsets }} AS lhs ON lhs.id = moves.lhs_id
JOIN {{ tables.itemsets }} AS rhs ON rhs.prefix_id = moves.rhs_id AND rhs.last_item = moves.code
{% if sides %}
{{ toward(tables, sides, confidence, r, is_last) }}
{% endif %}
{{ '    AND' if sides else 'WHERE' }} moves.code > moves.last_moved
    AND rhs.length = {{ r }}
    AND {{ at_least('moves.count', 'lhs.count', confidence) }}
{% if limit %}
LIMIT {{ limit }}
{% endif %}
