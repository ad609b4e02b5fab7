{# The highest code, and the rows of covers that counting level 2 by bitmaps would compare. #}
SELECT
    (SELECT max(code) FROM {{ tables.codes }} AS codes) AS highest_code,
    sum(later_items * least(count, chunks)) AS comparisons
FROM (
    SELECT
        items.count,
        {{ engine.quotient('segments.n', chunk_bits) }} + 1 AS chunks,
    {% if 'given' in tables %}
        coalesce(pairs.partners, 0) AS later_items
    {% else %}
        row_number() OVER (PARTITION BY items.segment_id ORDER BY items.id DESC) - 1 AS later_items
    {% endif %}
    FROM {{ tables.level_1 }} AS items
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
{% if 'given' in tables %}
    LEFT JOIN (
        SELECT prefix_id, count(*) AS partners FROM {{ tables.given }} AS given WHERE length = 2 GROUP BY prefix_id
    ) AS pairs ON pairs.prefix_id = items.id
{% endif %}
) AS items
