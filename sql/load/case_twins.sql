{# Two values of `item` in `query` that differ only in letter case, if there are any. #}
SELECT min(item), max(item)
FROM (SELECT DISTINCT {{ engine.spelling(item | name) }} AS item FROM ({{ query }}) AS source) AS items
GROUP BY {{ engine.lower('item') }}
HAVING count(*) > 1
ORDER BY 1
LIMIT 1
