{# The rules of two sides, a and b, each with its figures on both. Where a rule's items are not frequent,
   its figures are unknown (NULL), not zero, unless one of its items never occurs there. support_gap is
   the difference in support that is certain: an infrequent itemset is taken at its highest possible count. #}
{% from 'macros.sql' import share %}
{% macro as_text(items) %}{{ items if same_type else engine.texts(items) }}{% endmacro %}
WITH
{% for side in sides %}
itemsets_{{ side.name }} AS {{ engine.shared() }}(
    SELECT {{ as_text('items') }} AS items, count FROM (
{{ side.itemsets }}
    ) AS itemsets
),
{% endfor %}
rules AS {{ engine.shared() }}(
    SELECT lhs, rhs, {{ engine.sorted(engine.concat('lhs', 'rhs')) }} AS items
    FROM (
    {% for side in sides %}
        SELECT {{ as_text('lhs') }} AS lhs, {{ as_text('rhs') }} AS rhs FROM (
{{ side.rules }}
        ) AS rules
        {{ 'UNION' if loop.first }}
    {% endfor %}
    ) AS rules
),
{% for side in sides %}
absent_{{ side.name }} AS (
    SELECT DISTINCT members.items
    FROM (SELECT items, {{ engine.unnest(item='items') }} FROM (SELECT DISTINCT items FROM rules) AS itemsets) AS members
    WHERE NOT EXISTS (
        SELECT 1 FROM {{ side.tables['items'] }} AS items
        WHERE items.segment_id = {{ side.segment.id }} AND {{ 'items.item' if same_type else engine.text('items.item') }} = members.item
    )
),
{% endfor %}
counted AS (
    SELECT
    {% for side in sides %}
    {% set s = side.name %}
        CASE WHEN absent_{{ s }}.items IS NOT NULL THEN 0 ELSE both_{{ s }}.count END AS count_{{ s }},
        lhs_{{ s }}.count AS lhs_count_{{ s }},
        rhs_{{ s }}.count AS rhs_count_{{ s }},
    {% endfor %}
        rules.lhs,
        rules.rhs
    FROM rules
    {% for side in sides %}
    {% set s = side.name %}
    LEFT JOIN itemsets_{{ s }} AS both_{{ s }} ON both_{{ s }}.items = rules.items
    LEFT JOIN itemsets_{{ s }} AS lhs_{{ s }} ON lhs_{{ s }}.items = rules.lhs
    LEFT JOIN itemsets_{{ s }} AS rhs_{{ s }} ON rhs_{{ s }}.items = rules.rhs
    LEFT JOIN absent_{{ s }} ON absent_{{ s }}.items = rules.items
    {% endfor %}
    WHERE {{ engine.length('rules.items') }} <= {{ longest }}
    {% if excluded %}
        AND NOT {{ engine.overlaps(engine.texts('rules.items'), engine.array(excluded | map('literal') | list)) }}
    {% endif %}
)
{% macro support(side) %}{{ share('coalesce(count_%s, %d)' % (side.name, side.segment.min_count - 1), side.segment.transactions) }}{% endmacro %}
{% macro confidence(s) %}{{ share('count_' ~ s, 'lhs_count_' ~ s) }}{% endmacro %}
SELECT
    lhs,
    rhs,
{% for side in sides %}
{% set s = side.name %}
    CASE WHEN count_{{ s }} > 0 THEN 'frequent' WHEN count_{{ s }} = 0 THEN 'never' ELSE 'not frequent' END AS status_{{ s }},
    count_{{ s }},
    {{ share('count_' ~ s, side.segment.transactions) }} AS support_{{ s }},
    {{ confidence(s) }} AS confidence_{{ s }},
    {{ share('count_%s * %d' % (s, side.segment.transactions), 'lhs_count_%s * rhs_count_%s' % (s, s)) }} AS lift_{{ s }},
{% endfor %}
{% set gap = support(sides[0]) ~ ' - ' ~ support(sides[1]) %}
    CASE
        WHEN count_a IS NULL THEN least({{ gap }}, 0)
        WHEN count_b IS NULL THEN greatest({{ gap }}, 0)
        ELSE {{ gap }}
    END AS support_gap,
    {{ confidence('a') }} - {{ confidence('b') }} AS confidence_gap
FROM counted
