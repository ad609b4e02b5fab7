{# Of the values of `item` in `query`: whether one is among the `marks` or has one of them for a column's value,
   and the first and last that differ from it only in letter case. Only some that are either are given. #}
{% set lower = engine.lower('item') %}
SELECT is_mark, min(item), max(item)
FROM (
    SELECT item, {{ lower }} AS folded, CASE
        WHEN {{ lower }} IN ({{ marks | map('literal') | join(', ') }}) THEN 1
{% for mark in marks if mark not in ('none', 'nil', '\\n') %}
        WHEN {{ lower }} LIKE {{ ('%=' ~ mark) | literal }} THEN 1
{% endfor %}
        ELSE 0
    END AS is_mark
    FROM (SELECT DISTINCT {{ engine.spelling(item | name) }} AS item FROM ({{ query }}) AS source) AS items
) AS marked
GROUP BY folded, is_mark
HAVING count(*) > 1 OR is_mark = 1
ORDER BY 1 DESC, 2
LIMIT 1000
