{# Every name that an item goes by, as shown or as in the source; with `among`, only those. #}
SELECT DISTINCT name
FROM (
    SELECT {{ engine.unnest(name=engine.array([engine.text('item'), engine.text('source_item')])) }}
    FROM {{ tables['items'] }} AS items
) AS names
WHERE name {{ 'IN (%s)' % among | map('literal') | join(', ') if among else 'IS NOT NULL' }}
