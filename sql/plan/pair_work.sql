{# The highest code, and the rows of covers that counting level 2 by bitmaps would compare. #}
SELECT
    (SELECT max(code) FROM {{ tables.codes }} AS codes) AS highest_code,
    sum(later_items * least(count, chunks)) AS comparisons
FROM (
    SELECT
        items.count,
        segments.n / {{ chunk_bits }} + 1 AS chunks,
        row_number() OVER (PARTITION BY items.segment_id ORDER BY items.id DESC) - 1 AS later_items
    FROM {{ tables.level_1 }} AS items
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
) AS items
