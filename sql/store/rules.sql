{# The rules of every rhs length in one table. #}
{% for table in parts %}
SELECT itemset_id, lhs_id, rhs_id, segment_id, lhs_length, rhs_length, count, lhs_count, rhs_count
FROM {{ table }} AS rules
{% if max_lhs %}
WHERE lhs_length <= {{ max_lhs }}
{% endif %}
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
