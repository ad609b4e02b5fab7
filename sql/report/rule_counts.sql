{# How many rules each segment has. #}
WITH
{% include 'query/kept.sql' %}

SELECT segment_id, count(*) FROM kept GROUP BY segment_id
