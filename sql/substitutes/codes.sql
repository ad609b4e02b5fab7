{# A `run`'s items, to be counted under their own codes. #}
SELECT segment_id, source_item, segment_id AS counted_in, code FROM {{ run.tables['items'] }} AS items
