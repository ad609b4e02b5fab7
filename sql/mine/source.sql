{# The rows of a `source` under fixed names: tid_1 …, item, segment if the run has segments, any `value`, and
   the `others`, which map a name to its column.
   An item with several spellings gets one of them. With a hierarchy, a row is repeated for each category that
   its item is mined as. #}
{% macro rows(source, value=none, others={}) -%}
SELECT
{% if source.by %}
    source.{{ source.by | name }} AS segment,
{% endif %}
{% for column in source.tid %}
    source.{{ column | name }} AS tid_{{ loop.index }},
{% endfor %}
{% for name, column in others.items() %}
    source.{{ column | name }} AS {{ name }},
{% endfor %}
{% if source.later %}
    source.later,
{% endif %}
{% if value %}
    source.sqlminer_value AS value,
{% endif %}
{% set spelled = 'source.' ~ source.item | name %}
{% set item = 'coalesce(spellings.item, %s)' % spelled if source.spellings else spelled %}
{% set text = engine.spelling(item) if source.is_collated else engine.text(item) %}
{% if not source.lineage %}
    {{ item }} AS item
{% elif source.roll_up %}
    CASE WHEN NOT {{ engine.is_blank(item) }} THEN
        coalesce(lineage.mined_as, {{ text }} || {{ (' (no ' ~ source.roll_up ~ ')') | literal }})
    END AS item
{% else %}
    coalesce(lineage.mined_as, {{ text }}) AS item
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
{% if source.spellings %}
LEFT JOIN {{ source.spellings }} AS spellings ON spellings.spelling = {{ engine.spelling(spelled) }}
{% endif %}
{% if source.lineage %}
LEFT JOIN {{ source.lineage }} AS lineage ON lineage.item = {{ text }}
{% endif %}
{% if source.skip_rows_without_tid %}
WHERE
{% for column in source.tid %}
{% set tid = 'source.' ~ column | name %}
    {{ 'AND ' if not loop.first }}{{ 'NOT ' ~ engine.is_blank(tid) if column in source.text_tid else tid ~ ' IS NOT NULL' }}
{% endfor %}
{% endif %}
{%- endmacro %}
