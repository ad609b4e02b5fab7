{# Reads kept. Defines improvements: each rule's confidence less the best of its more general rules, those
   with the same rhs and a smaller non-empty lhs. Going down, collect the rules one lhs item shorter,
   confident or not; coming back up, hand on the best confidence. No rule is visited twice.
   Confidences are scaled to integers, so that equal means equal. #}
{% set scale = 2 ** 62 %}
{% set confidence = 'CAST(%s AS BIGINT)' % engine.quotient(engine.wide('count') ~ ' * ' ~ scale, 'lhs_count') %}
links AS {{ engine.shared() }}(
    SELECT links.*, subsets.count AS subset_count
    FROM (
        SELECT id, length, {{ engine.unnest(code='codes', subset_id='subsets') }} FROM {{ tables.itemsets }} AS itemsets
    ) AS links
    JOIN {{ tables.itemsets }} AS subsets ON subsets.id = links.subset_id
),
{% for k in range(longest_lhs, 0, -1) %}
needed_{{ k }} AS {{ engine.shared() }}(
    SELECT itemset_id, lhs_id, count, lhs_count FROM kept WHERE lhs_length = {{ k }}
    {% if not loop.first %}
    UNION
    SELECT general_itemset_id, general_lhs_id, count, lhs_count FROM general_{{ k + 1 }}
    {% endif %}
),
{% if k > 1 %}
general_{{ k }} AS {{ engine.shared() }}(
    SELECT
        needed.itemset_id, needed.lhs_id,
        itemset.subset_id AS general_itemset_id, lhs.subset_id AS general_lhs_id,
        itemset.subset_count AS count, lhs.subset_count AS lhs_count
    FROM needed_{{ k }} AS needed
    JOIN links AS lhs ON lhs.id = needed.lhs_id AND lhs.length = {{ k }}
    JOIN links AS itemset ON itemset.id = needed.itemset_id AND itemset.code = lhs.code AND itemset.length > {{ k }}
),
{% endif %}
{% endfor %}
best_1 AS {{ engine.shared() }}(
    SELECT itemset_id, lhs_id, {{ confidence }} AS own, CAST(0 AS BIGINT) AS inherited FROM needed_1
),
{% for k in range(2, longest_lhs + 1) %}
best_{{ k }} AS {{ engine.shared() }}(
    SELECT needed.itemset_id, needed.lhs_id, {{ confidence }} AS own, below.inherited
    FROM needed_{{ k }} AS needed
    JOIN (
        SELECT general.itemset_id, general.lhs_id, max(greatest(best.own, best.inherited)) AS inherited
        FROM general_{{ k }} AS general
        JOIN best_{{ k - 1 }} AS best ON best.itemset_id = general.general_itemset_id AND best.lhs_id = general.general_lhs_id
        GROUP BY general.itemset_id, general.lhs_id
    ) AS below ON below.itemset_id = needed.itemset_id AND below.lhs_id = needed.lhs_id
),
{% endfor %}
improvements AS (
{% for k in range(1, longest_lhs + 1) %}
    SELECT itemset_id, lhs_id, {{ engine.real('own - inherited') }} / {{ scale }} AS improvement FROM best_{{ k }}
    {{ 'UNION ALL' if not loop.last }}
{% endfor %}
),
