{# The rows of `table`, where a blank in one of the `columns` takes the value above it: the nearest in the table, or
   else the nearest in its transaction, if `within` has the columns that identify one. #}
SELECT * EXCLUDE (sqlminer_line) REPLACE (
{% for column in columns %}
    last_value({{ column | name }} IGNORE NULLS) OVER above AS {{ column | name }},
{% endfor %}
)
FROM (SELECT *, row_number() OVER () AS sqlminer_line FROM {{ table }})
WINDOW above AS ({{ 'PARTITION BY ' ~ within | map('name') | join(', ') if within }} ORDER BY sqlminer_line)
ORDER BY sqlminer_line
