{# Reads a hierarchy. Writes ancestors: each item or category beside each category above it. #}
{% from 'names/called.sql' import called %}
WITH hierarchy AS (
{{ query }}
)
{% for low in range(columns | length - 1) %}
{{ 'UNION' if low }}
{% for high in columns[low + 1:] %}
SELECT {{ called(columns[low], low > 0) }} AS descendant, {{ called(high, true) }} AS ancestor FROM hierarchy
{{ 'UNION' if not loop.last }}
{% endfor %}
{% endfor %}
