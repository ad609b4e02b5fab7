{# How many baskets there are of each length, the longest first. #}
SELECT length, count(*) AS baskets
FROM (SELECT {{ engine.length('codes') }} AS length FROM {{ tables.baskets }}) AS lengths
GROUP BY length
ORDER BY length DESC
