{# How many pairs the `items` have that are asked for, which is the number of tests; and how many `pairs` need counting. #}
SELECT
    CAST(coalesce(sum(asked * (items - asked) + {{ engine.quotient('asked * (asked - 1)', 2) }}), 0) AS BIGINT),
    (SELECT count(*) FROM (
{{ pairs }}
    ) AS pairs)
FROM (
    SELECT count(*) AS items, count(*) FILTER (WHERE is_asked) AS asked FROM (
{{ items }}
    ) AS items
    GROUP BY segment_id
) AS segments
