{# Reads baskets, level_2 and candidates_3. Writes covers_2, projected: transactions are numbered afresh
   within each first item, so a cover is only as long as that item's count. Every later candidate has
   two parents with the same first item, so their bits line up. #}
{% from 'mine/bitmaps.sql' import pack, parents %}
{% from 'mine/long_baskets.sql' import in_long_baskets %}
WITH pairs AS {{ engine.shared() }}(
    SELECT id, item_1, item_2 FROM {{ tables.level_2 }} WHERE id IN ({{ parents(tables.candidates_3) }})
),
numbered AS (
    SELECT item_1, basket, {{ engine.row_id('item_1') }} AS position
    FROM (
        SELECT item_1, basket
        FROM (
            SELECT basket, {{ engine.unnest(item_1='codes') }}
            FROM {{ tables.baskets }}
            WHERE {{ engine.length('codes') }} {{ 'BETWEEN 3 AND ' ~ long_basket if long_basket else '>= 3' }}
        ) AS occurrences
        WHERE item_1 IN (SELECT item_1 FROM pairs)
        {{ engine.grouped_by('item_1') }}
    ) AS firsts
),
partners AS (
    SELECT numbered.item_1, numbered.position, {{ engine.unnest(item_2='baskets.codes') }}
    FROM numbered
    JOIN {{ tables.baskets }} AS baskets ON baskets.basket = numbered.basket
),
positions AS (
    SELECT pairs.id, partners.position
    FROM partners
    JOIN pairs ON pairs.item_1 = partners.item_1 AND pairs.item_2 = partners.item_2
    WHERE partners.item_1 < partners.item_2
{% if long_basket %}
    UNION ALL
    -- Negative positions cannot clash with those above.
    SELECT id, -dense_rank() OVER (PARTITION BY item_1 ORDER BY basket)
    FROM ({{ in_long_baskets('pairs', tables.baskets, long_basket) | indent(4) }}) AS found
{% endif %}
)
{{ pack('positions', words) }}
