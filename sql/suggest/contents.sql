{# Reads the `source`, baskets and members. Writes contents: the items of each basket. One that the run knows has a
   number, and if it is frequent a code. `line` is the same for an item and the categories that it brings. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'recount/matching.sql' import is_member %}
{% set tids = listed('tid', source.tid | length) %}
WITH lines AS (
    SELECT segment_id, {{ tids }}, line, number, code, is_category
    FROM (
{{ rows(source) }}
    ) AS source
    JOIN (SELECT *, dense_rank() OVER (ORDER BY name) AS line FROM {{ tables.members }} AS members) AS members ON {{ is_member(source) }}
    {{ engine.fence() }}
)
SELECT DISTINCT basket, line, number, code, is_category
FROM {{ engine.streamed('lines') }} AS lines
JOIN {{ tables.baskets }} AS baskets USING (segment_id, {{ tids }})
