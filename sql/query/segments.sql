SELECT
    segment_id,
    {{ 'segment, ' ~ engine.text('segment') if segmented else 'NULL AS segment, NULL' }} AS name,
    n,
    min_count,
    rows_without_tid
FROM {{ tables.segments }} AS segments
ORDER BY segment_id ASC
