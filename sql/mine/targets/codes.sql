{# Rewrites codes for the transactions that are not holders. #}
{% from 'mine/masks/places.sql' import with_bits %}
{% call with_bits(head) %}
SELECT code, codes.segment_id, {{ 'segment, ' if source.by }}items.source_rows - items.row_count AS row_count, codes.source_item
FROM {{ tables.codes }} AS codes
JOIN {{ tables['items'] }} AS items ON items.segment_id = codes.segment_id AND items.source_item = codes.source_item
{% endcall %}
