{# From the pairs that occur in baskets to the rows of level 2. #}
{% from 'macros.sql' import min_count %}
{% from 'mine/long_baskets.sql' import of_usual_length %}
{% from 'mine/scan.sql' import scan %}

{# Each pair of each basket as one integer, item_1 * radix + item_2. With `sample`, for one item_1 in that many. #}
{% macro occurrences(baskets, counting, sample=none) -%}
{% set firsts -%}
(
    SELECT codes, item_1, CAST(item_1 AS {{ 'INTEGER' if counting.radix ** 2 < 2 ** 31 else 'BIGINT' }}) * {{ counting.radix }} AS base
    FROM {{ engine.unnest(scan(baskets, counting.scans), where=of_usual_length(2, counting), item_1='codes') }} AS members
)
{%- endset %}
(
    SELECT base + item_2 AS pair
    FROM {{ engine.unnest(firsts, where='item_1 %% %d = 0' % sample if sample, item_2='codes') | indent(4) }} AS members
    WHERE item_1 < item_2
)
{%- endmacro %}

{# How often a frequent pair occurs there, at the least. #}
{% macro least_count(tables, counting) -%}
    {{ counting.least_pair_count or '(SELECT min(%s) FROM %s AS segments)' % (min_count(tables), tables.segments) }}
{%- endmacro %}

{# Rows of level_2 from `pairs` of (item_1, item_2, count). Their ids follow the codes, and those of any table `after`. #}
{% macro frequent_pairs(pairs, source, tables, after=none) -%}
SELECT
{% if 'given' in tables %}
    given.id AS id,
{% else %}
    greatest((SELECT CAST(max(code) AS BIGINT) FROM {{ tables.codes }}), {{ '(SELECT coalesce(max(id), 0) FROM %s)' % after if after else 0 }}) + {{ engine.row_id() }} AS id,
{% endif %}
    a.segment_id AS segment_id,
    pairs.count AS count,
    pairs.count < least(a.count, b.count) AS generator,
    a.item_1 AS item_1,
    b.item_1 AS item_2,
    b.id AS without_1,
    a.id AS without_2
FROM {{ pairs }} AS pairs
{% if 'given' in tables %}
JOIN {{ tables.given }} AS given ON given.length = 2 AND given.prefix_id = pairs.item_1 AND given.last_item = pairs.item_2
{% endif %}
JOIN {{ tables.level_1 }} AS a ON a.id = pairs.item_1
JOIN {{ tables.level_1 }} AS b ON b.id = pairs.item_2
JOIN {{ tables.segments }} AS segments ON segments.segment_id = a.segment_id
WHERE pairs.count >= {{ min_count(tables) }}
{% if source.has_categories %}
    AND NOT {{ engine.exists(tables.ancestor_pairs ~ ' AS related', {'related.left_id': 'a.id', 'related.right_id': 'b.id'}) }}
{% endif %}
{%- endmacro %}
