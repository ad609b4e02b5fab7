{# A side table with its first column, the item, in lower case. #}
SELECT
{% for column in columns %}
    {{ 'lower(%s) AS ' % engine.text(column.name | name) if loop.first }}{{ column.name | name }}{{ ',' if not loop.last }}
{% endfor %}
FROM (
{{ query }}
) AS side
