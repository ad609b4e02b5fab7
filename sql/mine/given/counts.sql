{# Reads covers_k. Writes level_k, with just the count of each given itemset that occurs. #}
SELECT id, CAST(sum({% for w in range(counting.words) %}{{ ' + ' if w }}{{ engine.popcount('w%d' % w) }}{% endfor %}) AS BIGINT) AS count
FROM {{ tables['covers_' ~ k] }} AS covers
GROUP BY id
