{# Reads transposed, level_2 and candidates_3. Writes covers_2: the words of each pair that level 3 needs. #}
{% from 'mine/bitmaps.sql' import chunks, columns, parents %}
{% from 'mine/masks/places.sql' import placed %}
{% from 'mine/parts.sql' import all_parts %}
WITH places AS (
    SELECT pairs.id AS id, pairs.item_1 AS item_1, coalesce(tail.place, pairs.item_2 - head_start) AS place
    FROM {{ tables.level_2 }} AS pairs
    JOIN {{ tables.codes }} AS codes ON codes.code = pairs.item_1
    LEFT JOIN {{ placed(tables.tail_pairs, counting.head) }} AS tail ON tail.id = pairs.id
    WHERE pairs.id IN ({{ parents(tables.candidates_3, 3) }})
),
wanted AS (
    SELECT item_1, slab, {{ engine.collect('id') }} AS ids, {{ engine.collect('place % 64 + 1') }} AS places
    FROM (SELECT *, {{ engine.shift_right('place', 6) }} AS slab FROM places) AS places
    GROUP BY item_1, slab
),
squares AS (
    SELECT ids, places, word, {{ engine.array(columns('b', 64).split()) }} AS words
    FROM ({{ all_parts(tables, 'transposed', counting.mask_cuts) }}) AS transposed
    JOIN wanted ON wanted.item_1 = transposed.item_1 AND wanted.slab = transposed.slab
),
words AS (
    SELECT id, word, {{ engine.element('words', 'place') }} AS bits
    FROM {{ engine.unnest('squares', id='ids', place='places') }} AS picked
)
{{ chunks('words', counting.words) }}
