{# The lowest `measure` among the nth best kept rules, and how many rules that takes in. #}
{% from 'query/measures.sql' import formulas %}
WITH
{% include 'query/kept.sql' %}

SELECT min(measure), count(*)
FROM (SELECT {{ formulas[measure] }} AS measure FROM kept ORDER BY 1 DESC LIMIT {{ nth }}) AS best
