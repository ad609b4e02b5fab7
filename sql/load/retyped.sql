{# The `relation` with the `types` for some of its columns. What does not convert, such as NaN, is NULL. #}
(
SELECT * REPLACE ({% for column, type in types.items() %}TRY_CAST({{ column | name }} AS {{ type }}) AS {{ column | name }}, {% endfor %})
FROM {{ relation }}
) AS source
