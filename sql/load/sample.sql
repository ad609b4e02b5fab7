{# The first `limit` rows of `relation`, as text. #}
SELECT
{% for column in columns %}
    coalesce({{ (engine.array_text if column.kind == 'list' else engine.text)(column.name | name) }}, '') AS c{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ relation }}
LIMIT {{ limit }}
