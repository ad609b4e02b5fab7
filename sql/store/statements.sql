{# The statements that a run executed, in their order. #}
SELECT position, CAST(level AS INTEGER) AS level, step, statement, {{ engine.real('seconds') }} AS seconds
FROM (VALUES
{% for each in statements %}
    ({{ loop.index }}, {{ each | map('literal') | join(', ') }}){{ ',' if not loop.last }}
{% endfor %}
) AS statements (position, level, step, statement, seconds)
