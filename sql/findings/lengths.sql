{# How many of a `selection` of a `run`'s rules have a lift above 1, for each segment and length of the lhs. #}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }}

SELECT segment_id, lhs_length, count(*)
FROM kept
WHERE count * n > lhs_count * rhs_count
GROUP BY segment_id, lhs_length
ORDER BY segment_id ASC, lhs_length ASC
