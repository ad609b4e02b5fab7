{# The `relation` without the `rows`, each of which gives the cells of some columns. #}
(
SELECT *
FROM {{ relation }}
WHERE true
{% for row in rows %}
    AND ({% for column, cell in row.items() %}trim({{ engine.text(column | name) }}, ' ' || chr(9) || chr(160)) IS DISTINCT FROM {{ cell | literal }}{{ ' OR ' if not loop.last }}{% endfor %})
{% endfor %}
) AS source
