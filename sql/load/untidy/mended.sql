{# The `table` with the `changes` made to a `column`. If that holds ids, the rows whose id means nothing go. #}
{% set cell = 'lines.' ~ column | name %}
SELECT lines.* REPLACE (CASE WHEN changes.typed IS NULL THEN {{ cell }} ELSE changes.meant END AS {{ column | name }})
FROM {{ table }} AS lines
LEFT JOIN ({{ changes }}) AS changes ON changes.typed = {{ cell }}
{% if holds_ids %}
WHERE changes.typed IS NULL
{% endif %}
