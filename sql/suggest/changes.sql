{# Reads cases, best, offers and ranked. Writes changes: how hiding an item changes a basket's suggestions, which saves
   working them all out again for each item. An item's place is no longer what it `was` if the hidden one is on the
   lhs of its best rule of the `run`, and the hidden item itself may be suggested `now`. #}
WITH
rules AS {{ engine.shared() }}(
    SELECT place, codes FROM {{ tables.ranked }} AS ranked JOIN {{ run.tables.itemsets }} AS lhs ON lhs.id = ranked.lhs_id
),
hidden AS {{ engine.shared() }}(
    SELECT basket, line, code, gone, gone_code FROM {{ engine.unnest(tables.cases, gone_code='gone') }} AS cases
),
affected AS (
    SELECT basket, line, code, gone, number, min(was) AS was
    FROM (
        SELECT hidden.basket, line, hidden.code, gone, best.number, best.place AS was
        FROM {{ tables.best }} AS best
        JOIN {{ engine.unnest('rules', needed='codes') }} AS rules ON rules.place = best.place
        JOIN hidden ON hidden.basket = best.basket AND hidden.gone_code = rules.needed
        WHERE is_lacking
        UNION ALL
        SELECT basket, line, code, gone, gone_code, NULL FROM hidden WHERE gone_code IS NOT NULL
        UNION ALL
        SELECT basket, line, code, gone, number, NULL FROM {{ tables.cases }} AS cases WHERE number < 0
    ) AS reasons
    GROUP BY basket, line, code, gone, number
),
still_offered AS (
    SELECT affected.basket, line, affected.number, min(offers.place) AS now
    FROM {{ engine.streamed(tables.offers) }} AS offers
    JOIN affected ON affected.basket = offers.basket AND affected.number = offers.number
    LEFT JOIN rules ON rules.place = offers.place
    WHERE ({{ engine.overlaps('codes', 'gone') if has_categories else engine.has('codes', 'code') }}) IS NOT TRUE
    GROUP BY affected.basket, line, affected.number
)
SELECT basket, line, number, was, now FROM affected LEFT JOIN still_offered USING (basket, line, number)
