{# How many different values a `column` of `query` has, by the database's own equality. #}
SELECT count(DISTINCT {{ column | name }}) FROM (
{{ query }}
) source
