{# The figures of each level, from a query of (level, joined, candidates, frequent, seconds). A lone target was left out
   of those. Each itemset joins with it, to one that is frequent, unless that would pass the `max_length`. #}
WITH counted AS (
    SELECT level, joined, candidates, frequent, seconds FROM (
{{ figures }}
    ) AS figures
{% if 'target' in tables %}
    UNION ALL
    SELECT 1, 0, 0, CAST(count(*) AS BIGINT), NULL FROM {{ tables.target }} AS target
    UNION ALL
    SELECT level + 1, frequent, frequent, frequent, NULL FROM (
{{ figures }}
    ) AS figures
    {{ 'WHERE level < %d' % max_length if max_length }}
{% endif %}
)
SELECT
    CAST(level AS INTEGER) AS level,
    CAST(sum(joined) AS BIGINT) AS joined,
    CAST(sum(joined - candidates) AS BIGINT) AS pruned,
    CAST(sum(candidates) AS BIGINT) AS candidates,
    CAST(sum(frequent) AS BIGINT) AS frequent,
    {{ engine.real('sum(seconds)') }} AS seconds
FROM counted
GROUP BY level
HAVING level = 1 OR sum(joined) > 0
