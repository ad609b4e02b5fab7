{# The different lists of names in the field "columns" of `relation`. #}
SELECT DISTINCT CAST("columns" AS VARCHAR[]) FROM {{ relation }}
