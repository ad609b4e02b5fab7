{# Spreads the arrays in `column` of `relation` over one column for each of `names`. #}
(
SELECT
{% for name in names %}
    {{ column | name }}[{{ loop.index }}] AS {{ name | name }},
{% endfor %}
    {{ 'sqlminer_path' if has_path }}
FROM {{ relation }}
) AS source
