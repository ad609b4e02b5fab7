{# The `relation` as fetch/with_same.sql gives it, with the commonest spelling of each value in each of the `columns`. #}
(
SELECT lines.*
    EXCLUDE ({% for _ in columns %}sqlminer_same_{{ loop.index }}, {% endfor %})
    REPLACE ({% for column in columns %}commonest_{{ loop.index }}.spelling AS {{ column | name }}, {% endfor %})
FROM (FROM {{ relation }}) AS lines
{% for column in columns %}
LEFT JOIN (
    SELECT same, first(spelling ORDER BY row_count DESC, spelling ASC) AS spelling
    FROM (SELECT sqlminer_same_{{ loop.index }} AS same, {{ column | name }} AS spelling, count(*) AS row_count FROM {{ relation }} GROUP BY ALL)
    GROUP BY same
) AS commonest_{{ loop.index }} ON commonest_{{ loop.index }}.same = lines.sqlminer_same_{{ loop.index }}
{% endfor %}
) AS source
