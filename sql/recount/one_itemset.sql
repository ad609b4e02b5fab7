{# Writes given: an itemset of `k` items in each of a `run`'s segments, and all that it is counted from. In a segment
   the ids start at segment_id * k * k. Its first j - 1 items with its item m have the id (j - 1) * k + m from there. #}
{% from 'macros.sql' import values %}
{% set shapes = [] %}
{% for j in range(1, k + 1) %}{% for m in range(j, k + 1) %}{% set _ = shapes.append((j, m)) %}{% endfor %}{% endfor %}
SELECT
    start + (j - 1) * {{ k }} + m AS id,
    j AS length,
    CAST(start + m AS INTEGER) AS last_item,
    start + (j - 2) * {{ k }} + j - 1 AS prefix_id,
    start + (j - 2) * {{ k }} + m AS sibling_id
FROM (SELECT CAST(segment_id AS BIGINT) * {{ k * k }} AS start FROM {{ run.tables.segments }} AS segments) AS segments
CROSS JOIN {{ values('shapes', ['j', 'm'], shapes) }}
