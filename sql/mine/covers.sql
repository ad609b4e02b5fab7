{# Reads level_k, covers_(k-1) and candidates_(k+1). Writes covers_k: an itemset's cover is the
   intersection of its two parents' covers. #}
{% from 'mine/bitmaps.sql' import columns, parents %}
{% set covers = tables['covers_' ~ (k - 1)] %}
SELECT *
FROM (
    SELECT
        itemsets.id,
        a.chunk,
    {% for w in range(counting.words) %}
        {{ engine.bit_and('a.w%d' % w, 'b.w%d' % w) }} AS w{{ w }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM {{ tables['level_' ~ k] }} AS itemsets
    JOIN {{ covers }} AS a ON a.id = itemsets.without_{{ k }}
    JOIN {{ covers }} AS b ON b.id = itemsets.without_{{ k - 1 }} AND b.chunk = a.chunk
    WHERE itemsets.id IN ({{ parents(tables['candidates_' ~ (k + 1)], k + 1) }})
) AS intersected
WHERE {{ engine.bit_or(columns('w', counting.words).split()) }} <> 0
