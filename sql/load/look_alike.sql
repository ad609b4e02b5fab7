{# How many different texts a `column` of `relation` has, if some differ only in what a collation could overlook.
   The first part of a sort key has just the letters. #}
WITH texts AS MATERIALIZED (SELECT DISTINCT {{ column | name }} AS text FROM {{ relation }} WHERE {{ column | name }} IS NOT NULL)
SELECT count(*)
FROM texts
HAVING count(*) > count(DISTINCT CASE
    WHEN (SELECT bool_and(strlen(text) = length(text)) FROM texts) THEN lower(rtrim(text))
    ELSE regexp_extract(icu_sort_key(rtrim(text), 'en'), '^((?:..)*?)01', 1)
END)
