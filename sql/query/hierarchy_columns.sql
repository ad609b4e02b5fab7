{# The columns of categories that a `run`'s hierarchy had. #}
SELECT DISTINCT level FROM {{ run.tables.categories }} AS categories ORDER BY level ASC
