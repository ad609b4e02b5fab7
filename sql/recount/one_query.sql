{# A `query` after the `parts` that it reads, each under its name. #}
WITH
{% for name, part in parts.items() %}
{{ name }} AS {{ engine.shared() }}(
{{ part }}
){{ ',' if not loop.last }}
{% endfor %}
SELECT * FROM (
{{ query }}
) AS whole
