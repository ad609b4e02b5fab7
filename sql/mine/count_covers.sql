{# Reads candidates_k and covers_(k-1). Writes level_k. A candidate's count is the number of bits that
   its two parents' covers share. #}
{% set covers = tables['covers_' ~ (k - 1)] %}
WITH counted AS (
    SELECT
        candidates.left_id,
        candidates.right_id,
        CAST(sum(
        {% for w in range(words) %}
            {{ '+ ' if w }}{{ engine.popcount('a.w%d & b.w%d' % (w, w)) }}
        {% endfor %}
        ) AS BIGINT) AS count
    FROM {{ tables['candidates_' ~ k] }} AS candidates
    JOIN {{ covers }} AS a ON a.id = candidates.left_id
    JOIN {{ covers }} AS b ON b.id = candidates.right_id AND b.chunk = a.chunk
    GROUP BY candidates.left_id, candidates.right_id
)
{% include 'mine/frequent.sql' %}
