{# Those of a `selection` of a `run`'s rules that a page holds, strongest first: in each of `segment_ids`, the
   `most` best by lift and by count. Lift alone would leave only rare rules, and count alone only obvious ones. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/items_of.sql' import decoded %}
{% from 'query/measures.sql' import formulas %}
{% from 'query/improvement.sql' import improvements %}
{% set ties = 'lhs_length ASC, rhs_length ASC, lhs_id ASC, rhs_id ASC' %}
{% set new = ', new_count, new_lhs_count, new_rhs_count, held' if selection.recounted else '' %}
WITH
{{ kept(run, selection) }},
lifted AS (
    SELECT *, {{ formulas.lift }} AS lift
    FROM kept
    WHERE segment_id IN ({{ segment_ids | join(', ') }})
),
chosen AS {{ engine.shared() }}(
{% for order in ('lift DESC, count DESC', 'count DESC, lift DESC') %}
    SELECT segment_id, itemset_id, lhs_id, rhs_id, lhs_length, count, lhs_count, rhs_count, lift{{ new }}
    FROM (
        SELECT *, row_number() OVER (PARTITION BY segment_id ORDER BY {{ order }}, {{ ties }}) AS place FROM lifted
    ) AS ranked
    WHERE place <= {{ most }}
    {{ 'UNION' if not loop.last }}
{% endfor %}
),
{{ improvements(run, 'chosen', selection.longest_lhs) }}

sides AS {{ engine.shared() }}(
    {{ decoded(run, 'id IN (SELECT lhs_id FROM chosen UNION ALL SELECT rhs_id FROM chosen)') | indent(4) }}
)
SELECT chosen.segment_id, lhs_side.items AS lhs, rhs_side.items AS rhs, count, lhs_count, rhs_count, CAST(improvement <= 0 AS BOOLEAN) AS redundant{{ new }}
FROM chosen
JOIN improvements ON of_itemset = chosen.itemset_id AND of_lhs = chosen.lhs_id
JOIN sides AS lhs_side ON lhs_side.id = chosen.lhs_id
JOIN sides AS rhs_side ON rhs_side.id = chosen.rhs_id
ORDER BY lift DESC, count DESC, lhs_length ASC, lhs ASC, rhs ASC
