{# The nth highest value of `column` in each segment that has so many, over the queries in `among`. #}
SELECT segment_id, count
FROM (
    SELECT segment_id, count, row_number() OVER (PARTITION BY segment_id ORDER BY count DESC) AS place
    FROM (
    {% for query in among %}
        SELECT segment_id, {{ column }} AS count FROM ({{ query }}) AS counts
        {{ 'UNION ALL' if not loop.last }}
    {% endfor %}
    ) AS counts
) AS ranked
WHERE place = {{ nth }}
