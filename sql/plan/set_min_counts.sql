{# Rewrites segments with other minimum counts. #}
{% from 'macros.sql' import values %}
SELECT
    segments.segment_id,
    {{ 'segment, ' if segmented }}n,
    rows_without_tid,
    CAST(chosen.min_count AS BIGINT) AS min_count
FROM {{ tables.segments }} AS segments
LEFT JOIN {{ values('chosen', ['segment_id', 'min_count'], min_counts.items()) }}
    ON chosen.segment_id = segments.segment_id
