{# Reads cases, best, offers and ranked. Writes changes: how hiding an item changes a basket's suggestions, which saves
   working them all out again for each item. An item's place is no longer what it `was` if the hidden one is on the
   lhs of its best rule of the `run`, and the hidden item itself may be suggested `now`.
   An item only moves down, so its new place is not sought if `top` others ahead of it stay where they are. #}
WITH
rules AS {{ engine.shared() }}(
    SELECT place, codes FROM {{ tables.ranked }} AS ranked JOIN {{ run.tables.itemsets }} AS lhs ON lhs.id = ranked.lhs_id
),
hidden AS {{ engine.shared() }}(
    SELECT basket, line, gone_code FROM {{ engine.unnest(tables.cases, gone_code='gone') }} AS cases WHERE gone_code IS NOT NULL
),
best_rules AS (
    SELECT basket, number, best.place AS was, rank, codes FROM {{ tables.best }} AS best JOIN rules ON rules.place = best.place
),
affected AS {{ engine.shared() }}(
    SELECT basket, line, number, was, rank - row_number() OVER (PARTITION BY basket, line ORDER BY rank ASC) AS staying_ahead
    FROM (
        SELECT {{ 'DISTINCT ' if has_categories }}hidden.basket AS basket, line, number, was, rank
        FROM {{ engine.streamed(engine.unnest('best_rules', needed='codes')) }} AS best
        JOIN hidden ON hidden.basket = best.basket AND hidden.gone_code = best.needed
    ) AS moved
    UNION ALL
    SELECT basket, line, gone_code, NULL, 0 FROM hidden
    UNION ALL
    SELECT basket, line, number, NULL, 0 FROM {{ tables.cases }} AS cases WHERE number < 0
),
undecided AS {{ engine.shared() }}(
    SELECT basket, line, affected.number, {{ 'gone' if has_categories else 'code' }}
    FROM affected JOIN {{ tables.cases }} AS cases USING (basket, line)
    WHERE staying_ahead < {{ top }}
),
sought AS (
    SELECT offers.basket, line, offers.number, place, {{ 'gone' if has_categories else 'code' }}
    FROM {{ engine.streamed(tables.offers) }} AS offers
    JOIN undecided ON undecided.basket = offers.basket AND undecided.number = offers.number
    {{ engine.fence() }}
),
still_offered AS (
    SELECT basket, line, number, min(sought.place) AS now
    FROM {{ engine.streamed('sought') }} AS sought
    LEFT JOIN rules ON rules.place = sought.place
    WHERE NOT coalesce({{ engine.overlaps('codes', 'gone') if has_categories else engine.has('codes', 'code') }}, FALSE)
    GROUP BY basket, line, number
)
SELECT basket, line, number, was, now FROM affected LEFT JOIN still_offered USING (basket, line, number)
