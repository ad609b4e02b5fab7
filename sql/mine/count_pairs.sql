{# Reads baskets. Writes level_2. On sparse data few of the candidate pairs ever occur, so it is
   cheaper to count the pairs that do. With `sample`, only one first item in that many is counted. #}
{% from 'mine/long_baskets.sql' import in_long_baskets %}
WITH firsts AS (
    SELECT codes, {{ engine.unnest(item_1='codes') }}
    FROM {{ engine.spread(tables.baskets, 'basket', shares) }} AS baskets
    WHERE {{ engine.length('codes') }} {{ 'BETWEEN 2 AND ' ~ long_basket if long_basket else '>= 2' }}
),
occurrences AS (
    SELECT item_1, CAST(item_1 AS {{ 'INTEGER' if stride * stride < 2 ** 31 else 'BIGINT' }}) * {{ stride }} AS base, {{ engine.unnest(item_2='codes') }}
    FROM firsts
{% if sample %}
    WHERE item_1 % {{ sample }} = 0
{% endif %}
),
pairs AS {{ engine.shared() }}(
    SELECT {{ engine.quotient('pair', stride) }} AS item_1, pair % {{ stride }} AS item_2, count
    FROM (
        -- One integer groups faster than two.
        SELECT CAST(pair AS BIGINT) AS pair, count(*) AS count
        FROM (
            SELECT {{ engine.bounded('base + item_2', stride * stride) }} AS pair FROM occurrences WHERE item_1 < item_2
        ) AS keyed
        GROUP BY keyed.pair
        HAVING count(*) >= {{ at_least }}
    ) AS grouped
){% if long_basket %},
in_all_baskets AS (
    SELECT item_1, item_2, CAST(sum(count) AS BIGINT) AS count
    FROM (
        SELECT item_1, item_2, count FROM pairs
        UNION ALL
        SELECT item_1, item_2, 1 FROM ({{ in_long_baskets('pairs', tables.baskets, long_basket) | indent(8) }}) AS found
    ) AS parts
    GROUP BY item_1, item_2
){% endif %}

SELECT
    (SELECT max(id) FROM {{ tables.level_1 }}) + {{ engine.row_id() }} AS id,
    a.segment_id,
    pairs.count,
    pairs.count < least(a.count, b.count) AS generator,
    a.item_1,
    b.item_1 AS item_2,
    b.id AS without_1,
    a.id AS without_2
FROM {{ 'in_all_baskets AS ' if long_basket }}pairs
JOIN {{ tables.level_1 }} AS a ON a.id = pairs.item_1
JOIN {{ tables.level_1 }} AS b ON b.id = pairs.item_2
JOIN {{ tables.segments }} AS segments ON segments.segment_id = a.segment_id
WHERE pairs.count >= segments.min_count
{% if 'kin' in tables %}
    AND NOT EXISTS (SELECT 1 FROM {{ tables.kin }} AS kin WHERE kin.left_id = a.id AND kin.right_id = b.id)
{% endif %}
