{# Reads level_k, covers_(k-1) and candidates_(k+1). Writes covers_k: an itemset's cover is the
   intersection of its two parents' covers. #}
{% from 'mine/bitmaps.sql' import parents %}
{% set covers = tables['covers_' ~ (k - 1)] %}
SELECT *
FROM (
    SELECT
        itemsets.id,
        a.chunk,
    {% for w in range(words) %}
        a.w{{ w }} & b.w{{ w }} AS w{{ w }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM {{ tables['level_' ~ k] }} AS itemsets
    JOIN {{ covers }} AS a ON a.id = itemsets.without_{{ k }}
    JOIN {{ covers }} AS b ON b.id = itemsets.without_{{ k - 1 }} AND b.chunk = a.chunk
    WHERE itemsets.id IN ({{ parents(tables, k + 1) }})
) AS intersected
WHERE ({% for w in range(words) %}w{{ w }}{{ ' | ' if not loop.last }}{% endfor %}) <> 0
