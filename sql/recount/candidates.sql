{# The values of a `source`, once they are `matched`, with each of a `run`'s `items` that they stand for in any one
   `segment_id`. With a hierarchy, a value stands for its categories too. An unknown value has no code, and only a
   `name`, which is that of its category if the run is `rolled_up`, and overlooks what the run `ignores`. #}
{% from 'names/keys.sql' import key %}
{% from 'recount/matching.sql' import to_segments %}
{% set has_lineage = 'lineage' in run.tables %}
{% set identity = 'coalesce(lineage.mined_as, sqlminer_item)' if has_lineage else 'sqlminer_item' %}
SELECT
    {{ 'matched.segment AS segment, ' if source.by }}{{ 'matched.later AS later, ' if source.later }}matched.item AS source_item,
    matched.row_count AS row_count, segments.segment_id AS segment_id, items.code, items.number,
    coalesce({{ identity if rolled_up else 'sqlminer_item' }}, {{ key('sqlminer_name', ignores) }}) AS name,
    {{ '%s <> sqlminer_item' % identity if has_lineage and not rolled_up else 'FALSE' }} AS is_category
FROM (
{{ matched }}
) AS matched
{{ to_segments(run, source, 'matched', segment_id) }}
{% if has_lineage %}
LEFT JOIN {{ run.tables.lineage }} AS lineage ON lineage.item = sqlminer_item
{% endif %}
LEFT JOIN (
{{ items }}
) AS items ON items.identity = {{ identity }} AND items.segment_id = segments.segment_id
    {{- ' AND items.later = %s' % ('matched.later' if source.later else 'FALSE') if run.next }}
WHERE NOT {{ engine.is_blank('matched.item') }}
