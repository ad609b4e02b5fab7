{# A row, if a `column` of `table` starts with codes, and has a text that may mark a missing value: one of the `marks`,
   one that starts with punctuation, or among numbers any word. The table's statistics can mostly answer each test. #}
{% set cell = column | name %}
WITH start AS (
    SELECT avg(regexp_matches(text, '\d')::INT) > 0.2 AS has_codes, CASE WHEN avg((text < '9~')::INT) > 0.5 THEN '9~' END AS last_number
    FROM (SELECT DISTINCT text FROM (SELECT {{ cell }} AS text FROM {{ table }} LIMIT {{ first }}))
)
SELECT 1
FROM (
    SELECT 1 FROM {{ table }} WHERE {{ cell }} IN ({{ marks | map('literal') | join(', ') }})
    UNION ALL
    SELECT 1 FROM {{ table }} WHERE {{ cell }} < '0' AND {{ cell }} NOT BETWEEN '#0' AND '#9~'
    UNION ALL
    SELECT 1 FROM {{ table }} WHERE {{ cell }} > (SELECT last_number FROM start)
)
WHERE (SELECT has_codes FROM start)
LIMIT 1
