{# The parts of one table, together. #}
{% for query in parts %}
SELECT * FROM (
{{ query }}
) AS part
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
