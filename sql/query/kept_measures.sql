{# Some `measures` of each rule in a `selection` of a `run`'s. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/measures.sql' import formulas %}
WITH
{{ kept(run, selection) }}

SELECT {% for measure in measures %}{{ ', ' if not loop.first }}{{ formulas.get(measure, measure) }} AS {{ measure }}{% endfor +%}
FROM kept
