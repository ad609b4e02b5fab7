{# Reads level_1 to level_`depth`. For each segment with a frequent pair, whether it has a confident rule too.
   The most confident rule of an itemset has one item on the rhs. #}
{% from 'macros.sql' import at_least, listed %}
SELECT segment_id, bool_or(confident)
FROM (
{% for k in range(2, depth + 1) %}
    SELECT moves.segment_id AS segment_id, {{ at_least('moves.count', 'lhs.count', confidence) }} AS confident
    FROM {{ engine.unnest(tables['level_' ~ k], lhs_id=engine.array([listed('without', k)])) }} AS moves
    JOIN {{ tables['level_' ~ (k - 1)] }} AS lhs ON lhs.id = moves.lhs_id
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = moves.segment_id
    WHERE moves.count >= segments.min_count
    {{ 'UNION ALL' if not loop.last }}
{% endfor %}
) AS rules
GROUP BY segment_id
