{# Reads baskets. Writes level_1: the frequent items. An item's id is its code.
   Unless some transaction had an item twice, its rows are its count. #}
{% from 'macros.sql' import min_count %}
{% from 'mine/masks/places.sql' import head_items %}
SELECT
    CAST(codes.code AS BIGINT) AS id,
    codes.segment_id AS segment_id,
    CAST(counted.count AS BIGINT) AS count,
    counted.count < segments.n AS generator,
    codes.code AS item_1,
    CAST(-codes.segment_id AS BIGINT) AS without_1
FROM (
{% if not had_repeats %}
    SELECT code, row_count AS count FROM {{ tables.codes }} AS codes
{% else %}
    SELECT code, count(*) AS count
    FROM {{ engine.unnest(tables.baskets, code='codes') }} AS occurrences
    GROUP BY code
{% endif %}
{% if had_repeats and head %}
    UNION ALL
    SELECT code, count(*)
    FROM {{ head_items(tables.baskets, head, source, tables.codes) | indent(4) }} AS occurrences
    GROUP BY code
{% endif %}
) AS counted
JOIN {{ tables.codes }} AS codes ON codes.code = counted.code
JOIN {{ tables.segments }} AS segments ON segments.segment_id = codes.segment_id
WHERE counted.count >= {{ min_count(tables) }}
