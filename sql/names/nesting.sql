{# Reads hierarchy. How many names its column `child` has, how many of them are under several of `parent`, and one such. #}
SELECT count(*), count(*) FILTER (WHERE parents > 1), min(child) FILTER (WHERE parents > 1)
FROM (
    SELECT child, count(DISTINCT nullif(trim(parent), '')) AS parents
    FROM (
        SELECT {{ engine.spelling(child | name) }} AS child, {{ engine.spelling(parent | name) }} AS parent
        FROM {{ tables.hierarchy }} AS hierarchy
    ) AS links
    WHERE trim(child) <> ''
    GROUP BY child
) AS children
