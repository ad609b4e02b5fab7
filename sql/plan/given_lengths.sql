{# How many of the given itemsets have each length. #}
SELECT length, count(*) FROM {{ tables.given }} AS given GROUP BY length
