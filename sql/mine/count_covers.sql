{# Reads candidates_k and covers_(k-1). Writes level_k. A candidate's count is the number of bits that
   its two parents' covers share. #}
{% from 'macros.sql' import listed, min_count %}
{% set covers = tables['covers_' ~ (k - 1)] %}
WITH shared_bits AS (
    SELECT
        candidates.id AS id,
        CAST(sum(
        {% for w in range(counting.words) %}
            {{ '+ ' if w }}{{ engine.popcount(engine.bit_and('a.w%d' % w, 'b.w%d' % w)) }}
        {% endfor %}
        ) AS BIGINT) AS count
    FROM {{ tables['candidates_' ~ k] }} AS candidates
    JOIN {{ covers }} AS a ON a.id = candidates.without_{{ k }}
    JOIN {{ covers }} AS b ON b.id = candidates.without_{{ k - 1 }} AND b.chunk = a.chunk
    WHERE candidates.needs_counting
    GROUP BY candidates.id
),
counted AS (
    SELECT candidates.*, CASE WHEN needs_counting THEN shared_bits.count ELSE lowest_subset_count END AS count
    FROM {{ tables['candidates_' ~ k] }} AS candidates
    LEFT JOIN shared_bits ON shared_bits.id = candidates.id
)
SELECT
    id, counted.segment_id, count, count < lowest_subset_count AS generator,
    {{ listed('item', k) }},
    {{ listed('without', k) }}
FROM counted
JOIN {{ tables.segments }} AS segments ON segments.segment_id = counted.segment_id
WHERE count >= {{ min_count(tables) }}
