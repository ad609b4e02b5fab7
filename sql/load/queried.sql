{# A user's `query`, which knows a file's `table` as source. #}
WITH source AS (SELECT * FROM {{ table }})
SELECT * FROM (
{{ query }}
) AS queried
