{# A --next `run`'s items as its levels show them, since there the two orders stand side by side. #}
SELECT segment_id, code, source_item, CASE WHEN later THEN 'next: ' ELSE '' END || {{ engine.spelling('item') }} AS item
FROM {{ run.tables['items'] }} AS items
