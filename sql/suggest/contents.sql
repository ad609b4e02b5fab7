{# Reads the `source`, baskets and members. Writes contents: the items of each basket. One that the run knows has a
   number, and if it is frequent a code. `line` is the same for an item and the categories that it brings. #}
{% from 'mine/source.sql' import rows %}
{% from 'recount/matching.sql' import is_member %}
SELECT DISTINCT basket, members.line, members.number, members.code, members.is_category
FROM (
{{ rows(source) }}
) AS source
JOIN (SELECT *, dense_rank() OVER (ORDER BY name) AS line FROM {{ tables.members }} AS members) AS members ON {{ is_member(source) }}
JOIN {{ tables.baskets }} AS baskets ON baskets.segment_id = members.segment_id
    {%- for j in range(1, source.tid | length + 1) %} AND baskets.tid_{{ j }} = source.tid_{{ j }}{% endfor +%}
