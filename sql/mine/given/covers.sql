{# Reads given and covers_(k-1). Writes covers_k, for all the given itemsets of k items. #}
{% from 'mine/bitmaps.sql' import intersections %}
{{ intersections(tables.given, 'itemsets.length = %d' % k, 'prefix_id', 'sibling_id', tables['covers_' ~ (k - 1)], counting.words) }}
