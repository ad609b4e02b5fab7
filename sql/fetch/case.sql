{# The column's name shows what becomes of a name with no quotes. #}
SELECT 1 AS one
