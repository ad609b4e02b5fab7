{# Reads a hierarchy: an item, then its categories. Writes lineage: all that each item is mined as.
   An excluded item stands only for itself, so that it adds nothing to its categories. #}
{% from 'names/called.sql' import called %}
WITH hierarchy AS (
{{ query }}
)
SELECT DISTINCT item, mined_as
FROM (
{% for column in ([roll_up] if roll_up else columns) %}
    SELECT {{ called(columns[0], false) }} AS item, {{ called(column, not loop.first) }} AS mined_as
    FROM hierarchy
    WHERE NOT {{ engine.is_blank(column | name) }}
    {{ 'UNION ALL' if not loop.last }}
{% endfor %}
) AS lines
{% if exclude %}
WHERE item NOT IN ({{ exclude | map('literal') | join(', ') }})
{% for name in exclude %}
UNION ALL SELECT {{ name | literal }}, {{ name | literal }}
{% endfor %}
{% endif %}
