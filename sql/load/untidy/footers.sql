{# The texts in a `column` of ids that are words, such as "Total" or "1007 Total", and have no `item`.
   They count only where the ids of the first rows with an item are all codes. #}
{% set id, is_words = column | name, "regexp_matches(%s, '^\\D+$|\\s\\D+$|^\\D+\\s')" %}
WITH texts AS MATERIALIZED (
    SELECT {{ id }} AS typed, count(*) AS lines FROM {{ table }} WHERE {{ item | name }} IS NULL GROUP BY typed HAVING {{ is_words % 'typed' }}
)
SELECT typed, NULL::VARCHAR AS meant, lines
FROM texts
WHERE NOT (
    SELECT bool_or({{ is_words % 'id' }}) FROM (SELECT {{ id }} AS id FROM {{ table }} WHERE {{ item | name }} IS NOT NULL LIMIT 1000)
)
AND typed NOT IN (SELECT {{ id }} FROM {{ table }} SEMI JOIN texts ON typed = {{ id }} WHERE {{ item | name }} IS NOT NULL)
