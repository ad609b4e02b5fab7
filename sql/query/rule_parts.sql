{# The ids of the itemsets and sides of the rules in a `selection` of a `run`'s. #}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }}

SELECT DISTINCT id FROM {{ engine.unnest('kept', id=engine.array(['itemset_id', 'lhs_id', 'rhs_id'])) }} AS parts
