{# Each segment's size and minimum count. #}
SELECT segment_id, {{ 'segment, ' if segmented }}n, rows_without_tid, min_count FROM {{ tables.segments }} AS segments
