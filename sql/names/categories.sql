{# Reads a hierarchy. Writes categories: for each thing that is mined, its category in each of the `columns`.
   A category has one in another column only if all its items agree. #}
{% from 'names/called.sql' import called %}
WITH hierarchy AS (
{{ query }}
)
{% for mined in ([roll_up] if roll_up else columns) %}
{% set item = called(mined, not loop.first) %}
{{ 'UNION ALL' if not loop.first }}
{% for level in columns[1:] %}
{% set category = engine.spelling(level | name) %}
{{ 'UNION ALL' if not loop.first }}
SELECT item, {{ engine.text(level | literal) }} AS level, min(category) AS category
FROM (SELECT {{ item }} AS item, {{ category }} AS category FROM hierarchy) AS cells
WHERE trim(category) <> ''
GROUP BY item{{ ', category' if mined == columns[0] else ' HAVING min(cells.category) = max(cells.category)' }}
{% endfor %}
{% endfor %}
