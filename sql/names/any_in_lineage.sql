{# Whether the hierarchy is about this source at all. #}
SELECT 1
FROM (
{{ source.sql }}
) AS source
WHERE {{ engine.text(source.item | name) }} IN (SELECT item FROM {{ tables.lineage }} AS lineage{{ ' WHERE item <> mined_as' if not roll_up }})
LIMIT 1
