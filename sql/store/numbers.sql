{# The columns of a `query` with these `names`, each as the text of one array. #}
SELECT {% for name in names %}{{ engine.array_text(engine.collect(name)) }}{{ ', ' if not loop.last }}{% endfor +%}
FROM (
{{ query }}
) AS numbers
