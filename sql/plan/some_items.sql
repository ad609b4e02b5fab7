{# Reads items. Of each segment, the `size` most frequent, and about as many of the rest at even steps through
   their rows. Those bring in items of the longest baskets, whose pairs may tie by the million. #}
SELECT segment_id, item, source_item, is_item, row_count
FROM (
    SELECT
        *,
        sum(row_count) OVER (PARTITION BY segment_id ORDER BY place ASC) AS rows_so_far,
        sum(CASE WHEN place > {{ size }} THEN row_count END) OVER (PARTITION BY segment_id) AS other_rows
    FROM (
        SELECT
            items.*,
            row_number() OVER (PARTITION BY items.segment_id ORDER BY row_count DESC, {{ engine.byte_order('item') }} ASC) AS place
        FROM {{ tables['items'] }} AS items
        JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
        WHERE is_item AND row_count >= segments.min_count
    ) AS ranked
) AS summed
WHERE place <= {{ size }} OR rows_so_far * {{ size }} % other_rows < row_count * {{ size }}
