{# Reads the holders' rows as the source. Rewrites items, so that row_count counts only those rows.
   If both `sides` say what alone they may have, any other item gets none. #}
{% from 'mine/source.sql' import rows %}
SELECT
    items.segment_id AS segment_id, items.item AS item, items.source_item, items.is_item, items.checksum,
    items.row_count AS source_rows,
    coalesce(counted.row_count, 0) AS row_count
FROM {{ tables['items'] }} AS items
JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
LEFT JOIN (
    SELECT {{ 'segment, ' if source.by }}item, CAST(count(*) AS BIGINT) AS row_count
    FROM (
{{ rows(source) }}
    ) AS source
{% if sides.lhs.only and sides.rhs.only %}
    WHERE item IN (SELECT source_item FROM {{ tables.matches }} AS matches WHERE number IN ({{ sides.lhs.only[0] }}, {{ sides.rhs.only[0] }}))
{% endif %}
    GROUP BY {{ 'segment, ' if source.by }}item
) AS counted ON counted.item = items.source_item{{ ' AND ' ~ engine.same('counted.segment', 'segments.segment') if source.by }}
