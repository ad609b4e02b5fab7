{# The parts of one table, together. #}
{% for part in parts %}
SELECT * FROM {{ tables[part] }}{{ ' UNION ALL' if not loop.last }}
{% endfor %}
