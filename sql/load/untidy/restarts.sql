{# An id in the column `key` of `table`, if most of the first ids come again further down, on another `day`. #}
{% set id = key | name %}
SELECT min(id)
FROM (
    SELECT {{ id }} AS id, max(rowid) - min(rowid) >= count(*) AND count(DISTINCT {{ day | name }}::DATE) > 1 AS comes_again
    FROM {{ table }}
    WHERE {{ id }} IN (SELECT {{ id }} FROM {{ table }} LIMIT {{ first }})
    GROUP BY id
)
HAVING count(*) > 2 AND avg(comes_again::INT) > 0.8
