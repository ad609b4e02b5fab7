{# Reads baskets and any buckets. Writes level_2, or tail_pairs if the head items are in masks. On sparse data few of
   the candidate pairs ever occur, so it is cheaper to count the pairs that do. A `sample` gives an estimate. #}
{% from 'mine/long_baskets.sql' import in_long_baskets %}
{% from 'mine/pairs.sql' import frequent_pairs, least_count, occurrences %}
{% set radix = counting.radix %}
WITH counted AS (
    SELECT CAST(pair AS BIGINT) AS pair, CAST(count(*) AS BIGINT) AS count
    FROM (
        {# The remainder changes no value, but tells the engine that they are few. #}
        SELECT {{ engine.remainder('pair', radix ** 2) if counting.in_array else 'pair' }} AS pair
    {% set listed = occurrences(tables.baskets, counting, sample | default(none)) | indent(8) %}
    {% if 'given' in tables and not counting.in_array %}
        FROM {{ engine.streamed(listed) }} AS occurrences
        WHERE pair IN (SELECT prefix_id * {{ radix }} + last_item FROM {{ tables.given }} AS given WHERE length = 2)
    {% elif 'buckets' not in tables %}
        FROM {{ listed }} AS occurrences
    {% else %}
        FROM {{ engine.streamed(listed) }} AS occurrences
        WHERE {{ engine.remainder('pair', counting.buckets) }} IN (SELECT bucket FROM {{ tables.buckets }} AS buckets)
    {% endif %}
    ) AS keyed
    GROUP BY keyed.pair
    HAVING count(*) >= {{ least_count(tables, counting) }}
),
pairs AS {{ engine.shared() }}(
    SELECT {{ engine.quotient('pair', radix) }} AS item_1, pair % {{ radix }} AS item_2, count FROM counted
){% if counting.long_basket %},
in_all_baskets AS (
    SELECT item_1, item_2, CAST(count + sum(in_long_basket) AS BIGINT) AS count
    FROM (
        SELECT item_1, item_2, count, 0 AS in_long_basket FROM pairs
        UNION ALL
        SELECT item_1, item_2, count, 1 FROM ({{ in_long_baskets('pairs', tables.baskets, counting) | indent(8) }}) AS found
    ) AS parts
    GROUP BY item_1, item_2, parts.count
){% endif %}

{{ frequent_pairs('in_all_baskets' if counting.long_basket else 'pairs', source, tables) }}
