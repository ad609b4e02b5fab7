{# Reads cases, best, changes and popular. Gives the number of cases; of hits among the `top` suggestions; of cases
   with any suggestion; and of hits among the `top` popular items that the rest of the basket lacks. #}
WITH
own AS {{ engine.shared() }}(
    SELECT basket, line, now AS place FROM {{ tables.changes }} AS changes JOIN {{ tables.cases }} AS cases USING (basket, line, number)
),
in_whole_basket AS (
    SELECT basket, line, sum(CASE WHEN line IS NULL THEN 1 ELSE 0 END) OVER (PARTITION BY basket ORDER BY place ASC) AS ahead
    FROM (
        SELECT basket, line, place FROM own WHERE place IS NOT NULL
        UNION ALL
        SELECT basket, NULL, place FROM {{ tables.best }} AS best
    ) AS places
),
offered AS (SELECT basket, count(*) AS suggestions FROM {{ tables.best }} AS best GROUP BY basket),
changed AS (
    SELECT
        basket, line,
        count(*) FILTER (WHERE now < place) - count(*) FILTER (WHERE was < place) AS more_ahead,
        count(now) - count(was) AS more_suggestions
    FROM {{ tables.changes }} AS changes
    LEFT JOIN own USING (basket, line)
    GROUP BY basket, line
),
by_popularity AS (
    SELECT popularity - row_number() OVER (PARTITION BY basket ORDER BY popularity ASC) AS ahead
    FROM {{ tables.cases }} AS cases
    JOIN {{ tables.popular }} AS popular ON popular.number = cases.number
)
SELECT
    count(*),
    count(*) FILTER (WHERE ahead + more_ahead < {{ top }}),
    count(*) FILTER (WHERE coalesce(suggestions, 0) + coalesce(more_suggestions, 0) > 0),
    (SELECT count(*) FROM by_popularity WHERE ahead < {{ top }})
FROM {{ tables.cases }} AS cases
LEFT JOIN in_whole_basket USING (basket, line)
LEFT JOIN changed USING (basket, line)
LEFT JOIN offered USING (basket)
