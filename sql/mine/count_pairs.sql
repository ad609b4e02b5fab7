{# Reads baskets. Writes level_2. On sparse data few of the candidate pairs ever occur, so it is
   cheaper to count the pairs that do. With `sample`, only one first item in that many is counted. #}
{% from 'mine/long_baskets.sql' import in_long_baskets %}
WITH firsts AS (
    SELECT codes, {{ engine.enumerate('codes', 'item_1', 'position') }}
    FROM {{ tables.baskets }}
    WHERE {{ engine.length('codes') }} {{ 'BETWEEN 2 AND ' ~ long_basket if long_basket else '>= 2' }}
),
occurrences AS (
    SELECT CAST(item_1 AS BIGINT) * {{ stride }} AS base, {{ engine.unnest(item_2=engine.after('codes', 'position')) }}
    FROM firsts
{% if sample %}
    WHERE item_1 % {{ sample }} = 0
{% endif %}
),
pairs AS {{ engine.shared() if long_basket }}(
    SELECT {{ engine.quotient('pair', stride) }} AS item_1, pair % {{ stride }} AS item_2, count
    FROM (
        -- One integer groups faster than two.
        SELECT CAST(pair AS BIGINT) AS pair, count(*) AS count
        FROM (SELECT {{ engine.bounded('base + item_2', stride * stride) }} AS pair FROM occurrences) AS keyed
        GROUP BY keyed.pair
        HAVING count(*) >= {{ at_least }}
    ) AS grouped
),
counted AS (
{% if long_basket %}
    SELECT item_1 AS left_id, item_2 AS right_id, CAST(sum(count) AS BIGINT) AS count
    FROM (
        SELECT item_1, item_2, count FROM pairs
        UNION ALL
        SELECT item_1, item_2, 1 FROM ({{ in_long_baskets('pairs', tables.baskets, long_basket) | indent(8) }}) AS found
    ) AS parts
    GROUP BY item_1, item_2
{% else %}
    SELECT item_1 AS left_id, item_2 AS right_id, count FROM pairs
{% endif %}
)
{% include 'mine/frequent.sql' %}

{% if 'kin' in tables %}
    AND NOT EXISTS (SELECT 1 FROM {{ tables.kin }} AS kin WHERE kin.left_id = a.id AND kin.right_id = b.id)
{% endif %}
