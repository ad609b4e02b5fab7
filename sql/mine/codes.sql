{# Reads items. Writes codes: a number for each item that may be frequent. From here on, all is integers.
   An item has a code of its own in each segment, so that segments never mix. A `lone_target` comes last. #}
{% from 'mine/masks/places.sql' import with_bits %}
{% from 'names/patterns.sql' import is_named %}
{% call with_bits(head) %}
SELECT
    CAST(row_number() OVER (
        ORDER BY items.segment_id ASC, {{ 'matches.number DESC NULLS FIRST, ' if lone_target }}{{ 'items.row_count ASC, ' if order == 'frequency' }}{{ engine.byte_order('items.item') }} ASC
    ) AS INTEGER) AS code,
    items.segment_id AS segment_id,
{% if source.by %}
    segments.segment,
{% endif %}
    items.row_count AS row_count,
    items.source_item AS source_item
FROM {{ tables['items'] }} AS items
JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
{% if lone_target %}
LEFT JOIN {{ tables.matches }} AS matches ON matches.source_item = items.source_item
{% endif %}
WHERE items.is_item
    AND items.row_count >= segments.min_count
{% if exclude %}
    AND NOT {{ is_named(exclude, source, tables['items']) }}
{% endif %}
{% endcall %}
