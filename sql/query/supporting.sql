{# Which transactions hold an itemset, where a count is not enough. #}
{% from 'mine/bitmaps.sql' import pack, unpack %}

{# The transactions of some `lines`, each with its `keys` and a number, as `basket`. #}
{% macro numbered(lines, keys) -%}
SELECT *, {{ engine.steady_id(keys) }} AS basket FROM (SELECT DISTINCT {{ keys | join(', ') }} FROM {{ lines }} AS lines) AS transactions
{%- endmacro %}

{# Reads targets (id), which are itemsets of a `run` with at most `longest` items, and `contents` (basket, code).
   Defines supporting (id, basket). An itemset's cover is its prefix's, less the baskets that lack its last item. #}
{% macro supporting(run, contents, longest) %}
{% for k in range(longest, 0, -1) %}
branches_{{ k }} AS {{ engine.shared() }}(
    SELECT itemsets.id, prefix_id, last_item, is_target
    FROM {{ run.tables.itemsets }} AS itemsets
    JOIN (
        SELECT id, bool_or(is_target) AS is_target
        FROM (SELECT id, TRUE AS is_target FROM targets{{ ' UNION ALL SELECT prefix_id, FALSE FROM branches_%d' % (k + 1) if not loop.first }}) AS needed
        GROUP BY id
    ) AS needed ON needed.id = itemsets.id
    WHERE length = {{ k }}
),
{% endfor %}
covers_1 AS {{ engine.shared() }}(
    {{ pack('(SELECT code AS id, basket AS position FROM %s AS contents WHERE code IS NOT NULL) AS positions' % contents, 1) | indent(4) }}
    -- What is looked up for one chunk then stays in the processor's cache.
    ORDER BY chunk
),
{% for k in range(2, longest + 1) %}
sought_{{ k }} AS (
    SELECT branches.id AS id, branches.last_item, branches.is_target AS is_target, prefix.chunk, prefix.w0
    FROM {{ engine.streamed('covers_%d' % (k - 1)) }} AS prefix
    JOIN branches_{{ k }} AS branches ON branches.prefix_id = prefix.id
    {{ engine.fence() }}
),
covers_{{ k }} AS {{ engine.shared() }}(
    SELECT sought.id, is_target, sought.chunk, {{ engine.bit_and('sought.w0', 'items.w0') }} AS w0
    FROM {{ engine.streamed('sought_%d' % k) }} AS sought
    JOIN covers_1 AS items ON items.id = sought.last_item AND items.chunk = sought.chunk
    WHERE {{ engine.bit_and('sought.w0', 'items.w0') }} <> 0
),
{% endfor %}
target_covers AS (
    SELECT id, chunk, w0 FROM covers_1 WHERE id IN (SELECT id FROM branches_1 WHERE is_target)
{% for k in range(2, longest + 1) %}
    UNION ALL SELECT id, chunk, w0 FROM covers_{{ k }} WHERE is_target
{% endfor %}
),
supporting AS (
    SELECT id, position AS basket FROM (
    {{ unpack('target_covers') | indent(4) }}
    ) AS positions
)
{%- endmacro %}
