{# For a recounted `selection` of a `run`'s rules, in each segment: the new transactions, the rules that held in them,
   and the rules whose lhs never came up. #}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }}

SELECT segment_id, max(new_n), count(*) FILTER (WHERE held), count(*) FILTER (WHERE new_lhs_count = 0)
FROM kept
GROUP BY segment_id
