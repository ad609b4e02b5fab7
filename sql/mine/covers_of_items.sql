{# Reads baskets. Writes covers_1, with a bit for every transaction, for the items that level k needs. #}
{% from 'mine/bitmaps.sql' import pack, parents %}
WITH occurrences AS (
    SELECT basket AS position, {{ engine.unnest(id='codes') }}
    FROM {{ tables.baskets }}
    WHERE {{ engine.length('codes') }} >= {{ k }}
),
needed AS (
    SELECT id, position
    FROM occurrences
{% if k == 3 %}
    WHERE id IN (
        SELECT {{ engine.unnest(id=engine.array(['item_1', 'item_2'])) }}
        FROM {{ tables.level_2 }}
        WHERE id IN ({{ parents(tables, 3) }})
    )
{% endif %}
)
{{ pack('needed', words) }}
