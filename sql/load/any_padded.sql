{# A row, if one of the first texts in a `column` of `relation` ends with a space. #}
SELECT 1 FROM (SELECT {{ column | name }} AS text FROM {{ relation }} LIMIT 100000) WHERE suffix(text, ' ') LIMIT 1
