{# Reads level_k, covers_(k-1) and candidates_(k+1). Writes covers_k: an itemset's cover is the
   intersection of its two parents' covers. #}
{% from 'mine/bitmaps.sql' import intersections, parents %}
{% set is_needed = 'itemsets.id IN (%s)' % parents(tables['candidates_' ~ (k + 1)], k + 1) %}
{{ intersections(tables['level_' ~ k], is_needed, 'without_%d' % k, 'without_%d' % (k - 1), tables['covers_' ~ (k - 1)], counting.words) }}
