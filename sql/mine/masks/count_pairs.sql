{# Reads transposed and tail_pairs. Writes level_2. A pair that ends in a head item has the bits of its cover for a count. #}
{% from 'mine/parts.sql' import all_parts %}
{% from 'mine/pairs.sql' import frequent_pairs, least_count %}
{% set counts %}{% for i in range(counting.head) %}{{ ', ' if i }}CAST(sum({{ engine.popcount('b%d' % i) }}) AS BIGINT){% endfor %}{% endset %}
WITH counts AS (
    SELECT item_1, {{ engine.array([counts]) }} AS counts
    FROM ({{ all_parts(tables, 'transposed', counting.mask_cuts) }}) AS transposed
    WHERE slab = 0
    GROUP BY item_1
),
pairs AS (
    SELECT item_1, head_start + place - 1 AS item_2, count
    FROM {{ engine.enumerate('counts', 'counts', 'count', 'place') }} AS counted
    JOIN {{ tables.codes }} AS codes ON codes.code = counted.item_1
    WHERE count >= {{ least_count(tables, counting) }} AND head_start + place - 1 > item_1
)
SELECT * FROM {{ tables.tail_pairs }} AS tail_pairs
UNION ALL
{{ frequent_pairs('pairs', source, tables, after=tables.tail_pairs) }}
