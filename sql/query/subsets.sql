{# The stored itemsets made only of `codes`. #}
SELECT segment_id, codes, count
FROM {{ tables.itemsets }} AS itemsets
WHERE last_item IN ({{ codes | join(', ') }})
    AND NOT EXISTS (
        SELECT 1
        FROM (
            SELECT id, {{ engine.unnest(code='codes') }} FROM {{ tables.itemsets }} AS itemsets
            WHERE last_item IN ({{ codes | join(', ') }})
        ) AS members
        WHERE members.id = itemsets.id AND members.code NOT IN ({{ codes | join(', ') }})
    )
