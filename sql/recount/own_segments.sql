{# Reads members. Writes segments for a `run`'s own rows: those of each member's, or all of one `segment_id`. #}
SELECT counted.segment_id, n
FROM (SELECT DISTINCT segment_id FROM {{ tables.members }} AS members) AS counted
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = {{ segment_id or 'counted.segment_id' }}
