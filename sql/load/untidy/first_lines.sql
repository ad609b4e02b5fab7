{# For each of the `columns` of `table`: whether transactions of several lines have it on their first line only.
   A few such may be chance, unless they are most. #}
{% set key = keys | map('name') | join(', ') %}
SELECT
{% for column in columns %}
    count({{ column | name }}) FILTER (sqlminer_place > 1) = 0
        AND count({{ column | name }}) FILTER (sqlminer_place = 1) > least(4, count(*) FILTER (sqlminer_place = 1) / 2),
{% endfor %}
FROM (
    SELECT *, row_number() OVER (PARTITION BY {{ key }} ORDER BY sqlminer_line) AS sqlminer_place
    FROM (SELECT *, row_number() OVER () AS sqlminer_line FROM {{ table }})
    WHERE {{ keys[0] | name }} IS NOT NULL
    QUALIFY count(*) OVER (PARTITION BY {{ key }}) > 1
)
