{# The most digits before and after the point in a `column` of `relation`, which holds numbers as text. #}
SELECT
    coalesce(max(length(split_part({{ column | name }}, '.', 1))), 1),
    coalesce(max(length(split_part({{ column | name }}, '.', 2))), 0)
FROM {{ relation }}
