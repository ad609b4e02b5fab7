{# Reads segments, and any levels up to `depth`. Gives each itemset's count. All transactions hold the empty one. #}
SELECT CAST(-segment_id AS BIGINT) AS id, n AS count FROM {{ tables.segments }} AS segments
{% for k in range(1, depth + 1) if 'level_%d' % k in tables %}
UNION ALL SELECT id, count FROM {{ tables['level_' ~ k] }} AS counted
{% endfor %}
