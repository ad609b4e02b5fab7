{# Which transactions hold an itemset, where a count is not enough. #}
{% from 'mine/bitmaps.sql' import intersections, pack, unpack %}

{# The transactions of some `lines`, each with its `keys` and a number, as `basket`. #}
{% macro numbered(lines, keys) -%}
SELECT *, {{ engine.steady_id(keys) }} AS basket FROM (SELECT DISTINCT {{ keys | join(', ') }} FROM {{ lines }} AS lines) AS transactions
{%- endmacro %}

{# Reads targets (id), which are itemsets of a `run` with at most `longest` items, and `contents` (basket, code).
   Defines supporting (id, basket). An itemset's cover is its prefix's, less the baskets that lack its last item. #}
{% macro supporting(run, contents, longest) %}
{% for k in range(longest, 0, -1) %}
branches_{{ k }} AS {{ engine.shared() }}(
    SELECT id, prefix_id, last_item
    FROM {{ run.tables.itemsets }} AS itemsets
    WHERE length = {{ k }}
        AND id IN (SELECT id FROM targets{{ ' UNION ALL SELECT prefix_id FROM branches_%d' % (k + 1) if not loop.first }})
),
{% endfor %}
covers_1 AS {{ engine.shared() }}(
    {{ pack('(SELECT CAST(code AS BIGINT) AS id, basket AS position FROM %s AS contents WHERE code IS NOT NULL) AS positions' % contents, 1) | indent(4) }}
),
{% for k in range(2, longest + 1) %}
covers_{{ k }} AS {{ engine.shared() }}(
    {{ intersections('branches_%d' % k, 'TRUE', 'prefix_id', 'last_item', 'covers_%d' % (k - 1), 1, 'covers_1') | indent(4) }}
),
{% endfor %}
target_covers AS (
    SELECT * FROM ({% for k in range(1, longest + 1) %}{{ ' UNION ALL ' if k > 1 }}SELECT * FROM covers_{{ k }}{% endfor %}) AS covers
    WHERE id IN (SELECT id FROM targets)
),
supporting AS (
    SELECT id, position AS basket FROM (
    {{ unpack('target_covers') | indent(4) }}
    ) AS positions
)
{%- endmacro %}
