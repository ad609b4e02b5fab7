{# For each basket, under its `tid_names`, the `top` items of the `offers` that it lacks, each with its best rule of
   the `run`. With `fill`, some are popular items instead. #}
WITH
best AS (
    SELECT basket, number, min(place) AS place FROM (
{{ offers }}
    ) AS offers
    GROUP BY basket, number
),
missing AS (
    SELECT *, row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS rank
    FROM best
    WHERE NOT EXISTS (SELECT 1 FROM {{ tables.contents }} AS contents WHERE contents.basket = best.basket AND contents.number = best.number)
)
{% macro either(column) %}{{ 'coalesce(ranked.%s, popular.%s) AS ' % (column, column) if fill }}{{ column }}{% endmacro %}
SELECT
{% if run.segmented %}
    segment,
{% endif %}
{% for name in tid_names %}
    tid_{{ loop.index }} AS {{ name | name }},
{% endfor %}
    rank, {{ either('item') }}, lhs, {{ either('count') }}, {{ either('support') }}, confidence, lift
    {{- ', %s, lhs_codes' % either('code') if run.labelled }}
    {{- ", CASE WHEN ranked.place IS NULL THEN 'popular' ELSE 'rule' END AS reason" if fill }}
FROM missing
JOIN {{ tables.baskets }} AS baskets ON baskets.basket = missing.basket
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = baskets.segment_id
LEFT JOIN {{ tables.ranked }} AS ranked ON ranked.place = missing.place
{% if fill %}
LEFT JOIN {{ tables.popular }} AS popular ON popular.number = missing.number
{% endif %}
{% if top %}
WHERE rank <= {{ top }}
{% endif %}
