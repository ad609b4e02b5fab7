{# The long layout: `relation` already has a row an item. `folded` names a column to put in lower case. #}
{% if folded %}
SELECT
{% for column in columns %}
    {{ engine.lower(engine.text(column.name | name)) ~ ' AS ' if column.name == folded }}{{ column.name | name }}{{ ',' if not loop.last }}
{% endfor %}
{% else %}
SELECT *
{% endif %}
FROM {{ relation }}
{% include 'load/where.sql' %}
