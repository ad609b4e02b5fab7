{# The `relation`, with the value of the expression `by` under a `name`. #}
(
SELECT *, (
{{ by }}
) AS {{ name }}
FROM {{ relation }}
) AS source
