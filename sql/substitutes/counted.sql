{# Reads given. Gives its pairs with their `counts`, zero included. #}
SELECT prefix_id AS code_1, sibling_id AS code_2, coalesce(counts.count, 0) AS together
FROM {{ tables.given }} AS given
LEFT JOIN (
{{ counts }}
) AS counts ON counts.id = given.id
WHERE length = 2
