{# Candidates for members.sql from a `run`'s own rows. `coded` gives each of its items that is to be counted, by
   segment_id and source_item, a code and the segment (counted_in) that it is counted for. #}
SELECT {{ 'segments.segment, ' if run.segmented }}items.source_item AS source_item, items.row_count,
    coded.counted_in AS segment_id, coded.code AS code
FROM (
{{ coded }}
) AS coded
JOIN {{ run.tables['items'] }} AS items ON items.segment_id = coded.segment_id AND items.source_item = coded.source_item
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = items.segment_id
