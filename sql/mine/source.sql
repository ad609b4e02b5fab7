{# The user's rows under fixed names: tid_1 …, item, and segment if the run has segments.
   With a hierarchy, a row is repeated for each category that its item is mined as. #}
SELECT
{% if source.by %}
    source.{{ source.by | name }} AS segment,
{% endif %}
{% for column in source.tid %}
    source.{{ column | name }} AS tid_{{ loop.index }},
{% endfor %}
{% if value %}
    source.sqlminer_value AS value,
{% endif %}
{% set item = 'source.' ~ source.item | name %}
{% if not source.lineage %}
    {{ item }} AS item
{% elif source.roll_up %}
    CASE WHEN NOT {{ engine.is_blank(item) }} THEN
        coalesce(lineage.mined_as, {{ engine.text(item) }} || {{ (' (no ' ~ source.roll_up ~ ')') | literal }})
    END AS item
{% else %}
    coalesce(lineage.mined_as, {{ engine.text(item) }}) AS item
{% endif %}
FROM (
{% if value %}
SELECT *, (
{{ value }}
) AS sqlminer_value FROM (
{{ source.sql }}
) AS source
{% else %}
{{ source.sql }}
{% endif %}
) AS source
{% if source.lineage %}
LEFT JOIN {{ source.lineage }} AS lineage ON lineage.item = {{ engine.text(item) }}
{% endif %}
{% if source.skip_rows_without_tid %}
WHERE
{% for column in source.tid %}
{% set tid = 'source.' ~ column | name %}
    {{ 'AND ' if not loop.first }}{{ 'NOT ' ~ engine.is_blank(tid) if column in source.text_tid else tid ~ ' IS NOT NULL' }}
{% endfor %}
{% endif %}
