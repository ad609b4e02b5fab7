{# A row, if a `column` of `table` starts with codes, and has a text that may be one of the `marks` of a missing value.
   Each test is one that the table's own statistics can mostly answer. #}
{% set cell = column | name %}
SELECT 1
FROM (
    SELECT 1 FROM {{ table }} WHERE {{ cell }} IN ({{ marks | map('literal') | join(', ') }})
    UNION ALL
    SELECT 1 FROM {{ table }} WHERE {{ cell }} < '0' AND {{ cell }} NOT BETWEEN '#0' AND '#9~'
)
WHERE (
    SELECT avg(regexp_matches(text, '\d')::INT) > 0.2
    FROM (SELECT DISTINCT text FROM (SELECT {{ cell }} AS text FROM {{ table }} LIMIT {{ first }}))
)
LIMIT 1
