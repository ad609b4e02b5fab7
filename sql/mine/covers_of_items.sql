{# Reads baskets. Writes covers_1, with a bit for every transaction, for the items that level k needs. #}
{% from 'mine/bitmaps.sql' import pack, parents %}
{% from 'mine/scan.sql' import scan %}
WITH
{% if k == 3 %}
pairs AS (
    SELECT item_1, item_2 FROM {{ tables.level_2 }} AS pairs WHERE id IN ({{ parents(tables.candidates_3, 3) }})
),
{% endif %}
positions AS (
    SELECT id, basket AS position
    FROM {{ engine.unnest(scan(tables.baskets), where='%s >= %d' % (engine.length('codes'), k), id='codes') }} AS occurrences
{% if k == 3 %}
    WHERE id IN (SELECT item FROM {{ engine.unnest('pairs', item=engine.array(['item_1', 'item_2'])) }} AS members)
{% endif %}
)
{{ pack('positions', counting.words) }}
