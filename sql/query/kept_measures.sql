{# The measures that have thresholds, for each rule in a `selection` of a `run`'s. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/measures.sql' import formulas %}
WITH
{{ kept(run, selection) }}

SELECT {% for measure in ('support', 'confidence', 'lift') %}{{ ', ' if not loop.first }}{{ formulas[measure] }} AS {{ measure }}{% endfor +%}
FROM kept
