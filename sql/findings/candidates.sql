{# The `most` shortest rules with a lift above 1, from a `selection` of a `run`'s, in each of `segment_ids`.
   So many have at most `longest_lhs` items on the left.
   A rule's strength is the low end of its lift, held back where chance would give it about one transaction or fewer.
   Without that, a few transactions of two rare items would outrank everything. Each further item costs a tenth. #}
{% from 'macros.sql' import share %}
{% from 'query/kept.sql' import kept %}
{% from 'query/measures.sql' import formulas %}
WITH
{{ kept(run, selection) }},
measured AS (
    SELECT *, lift_low * {{ share('lhs_count * rhs_count', 'lhs_count * rhs_count + n') }} * power({{ engine.real(0.9) }}, lhs_length - 1) AS strength
    FROM (
        SELECT *, {{ formulas.lift_low }} AS lift_low
        FROM kept
        WHERE segment_id IN ({{ segment_ids | join(', ') }}) AND count * n > lhs_count * rhs_count
            AND lhs_length <= {{ longest_lhs }}
    ) AS lifted
),
shortest AS (
    SELECT *
    FROM (
        SELECT *, row_number() OVER (PARTITION BY segment_id ORDER BY lhs_length ASC, strength DESC, itemset_id ASC, lhs_id ASC) AS place FROM measured
    ) AS ranked
    WHERE place <= {{ most }}
)
SELECT segment_id, itemset_id, lhs_id, lhs, rhs, count, lhs_count, rhs_count, n, {{ formulas.confidence_low }}, lift_low, strength
FROM shortest
{% for side in ('lhs', 'rhs') %}
JOIN (SELECT id, codes AS {{ side }} FROM {{ run.tables.itemsets }} AS itemsets) AS {{ side }}_items ON {{ side }}_items.id = shortest.{{ side }}_id
{% endfor %}
