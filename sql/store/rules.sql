{# The rules of every rhs length in one table, if they have the wanted `sides`. #}
{% from 'mine/sides.sql' import has_sides %}
SELECT * FROM (
{% for r in range(1, rhs_depth + 1) %}
SELECT itemset_id, lhs_id, rhs_id, segment_id, lhs_length, rhs_length, count, lhs_count, rhs_count
FROM {{ tables['rules_' ~ r] }} AS rules
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
) AS rules
WHERE {{ has_sides(tables, sides) }}
{% if lengths.max_lhs %}
    AND lhs_length <= {{ lengths.max_lhs }}
{% endif %}
