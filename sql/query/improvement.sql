{# Defines improvements: for each of the `rules`, its confidence less the best of its more general rules, those with
   the same rhs and a smaller non-empty lhs. Going down, collect the rules one lhs item shorter,
   confident or not; coming back up, hand on the best confidence. No rule is visited twice.
   Confidences are scaled to integers, so that equal means equal. #}
{% from 'query/same_rule.sql' import same_rule %}
{% macro improvements(run, rules, longest_lhs) %}
{% set scale = 2 ** 62 %}
{% set confidence = 'CAST(%s AS BIGINT)' % engine.quotient(engine.wide('itemset.count') ~ ' * ' ~ scale, 'lhs.count') %}
{% for k in range(longest_lhs, 0, -1) %}
needed_{{ k }} AS {{ engine.shared() }}(
    SELECT itemset_id, lhs_id FROM {{ rules }} WHERE lhs_length = {{ k }}
    {% if not loop.first %}
    UNION
    SELECT general_itemset_id, general_lhs_id FROM general_{{ k + 1 }}
    {% endif %}
),
{% if k > 1 %}
spelled_out_{{ k }} AS (
    SELECT needed.*, itemset.codes AS codes, itemset.subsets AS subsets, lhs.codes AS lhs_codes, lhs.subsets AS lhs_subsets
    FROM needed_{{ k }} AS needed
    JOIN {{ run.tables.itemsets }} AS lhs ON lhs.id = needed.lhs_id AND lhs.length = {{ k }}
    JOIN {{ run.tables.itemsets }} AS itemset ON itemset.id = needed.itemset_id AND itemset.length > {{ k }}
),
general_{{ k }} AS {{ engine.shared() }}(
    SELECT itemset_id, lhs_id, general_lhs_id, {{ engine.element('subsets', 'array_position(codes, code)') }} AS general_itemset_id
    FROM {{ engine.unnest('spelled_out_%d' % k, code='lhs_codes', general_lhs_id='lhs_subsets') }} AS left_out
),
{% endif %}
{% endfor %}
{% for k in range(1, longest_lhs + 1) %}
best_{{ k }} AS {{ engine.shared() }}(
    SELECT below.itemset_id, below.lhs_id, {{ confidence }} AS own, below.inherited
    FROM (
    {% if k == 1 %}
        SELECT itemset_id, lhs_id, CAST(0 AS BIGINT) AS inherited FROM needed_1
    {% else %}
        SELECT general.itemset_id, general.lhs_id, max(greatest(best.own, best.inherited)) AS inherited
        FROM general_{{ k }} AS general
        JOIN best_{{ k - 1 }} AS best
            ON {{ same_rule('best.', 'general.general_') }}
        GROUP BY general.itemset_id, general.lhs_id
    {% endif %}
    ) AS below
    JOIN {{ run.tables.itemsets }} AS lhs ON lhs.id = below.lhs_id AND lhs.length = {{ k }}
    JOIN {{ run.tables.itemsets }} AS itemset ON itemset.id = below.itemset_id
),
{% endfor %}
improvements AS (
{% for k in range(1, longest_lhs + 1) %}
    SELECT itemset_id AS of_itemset, lhs_id AS of_lhs, {{ engine.real('own - inherited') }} / {{ scale }} AS improvement FROM best_{{ k }}
    {{ 'UNION ALL' if not loop.last }}
{% endfor %}
),
{% endmacro %}
