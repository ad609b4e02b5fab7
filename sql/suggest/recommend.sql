{# Reads best. For each basket, under its `tid_names`, the `top` items, each with its best rule of the `run`. With
   `fill`, some may be popular items instead. #}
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
FROM (SELECT * FROM {{ tables.best }} AS best{{ ' WHERE rank <= %d' % top if top }}) AS missing
JOIN {{ tables.baskets }} AS baskets ON baskets.basket = missing.basket
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = baskets.segment_id
LEFT JOIN {{ tables.ranked }} AS ranked ON ranked.place = missing.place
{% if fill %}
LEFT JOIN {{ tables.popular }} AS popular ON popular.number = missing.number
{% endif %}
