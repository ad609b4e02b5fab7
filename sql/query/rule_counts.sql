{# How many of a `selection` of a `run`'s rules each segment has. #}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }}

SELECT segment_id, count(*) FROM kept GROUP BY segment_id
