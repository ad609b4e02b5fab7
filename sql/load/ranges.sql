{# Cuts a numeric `column` of `query` into at most `bins` ranges with about as many rows each.
   Equal values stay together, and a column with few values keeps each of them. #}
WITH counted AS (
    SELECT {{ column | name }} AS value, count(*) AS n
    FROM ({{ query }}) AS source
    WHERE {{ engine.real(column | name) }} <> {{ engine.real("'NaN'") }}
    GROUP BY 1
),
binned AS (
    SELECT
        value,
        CASE
            WHEN count(*) OVER () <= {{ bins }} THEN row_number() OVER (ORDER BY value)
            ELSE floor((sum(n) OVER (ORDER BY value) - n / 2.0) * {{ bins }} / sum(n) OVER ())
        END AS bin
    FROM counted
)
SELECT {{ engine.text('min(value)') }}, {{ engine.text('max(value)') }}, {{ engine.real('max(value)') }}
FROM binned
GROUP BY bin
ORDER BY bin
