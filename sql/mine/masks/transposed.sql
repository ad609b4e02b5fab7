{# Reads one `part` of baskets, and tail_pairs. Writes transposed_<part>: the covers of pairs, projected on their first item.

   Each occurrence of an item gets masks of the later items in its basket: slab 0 for the head, and further slabs
   for the tail items that it is frequent with. The masks of 64 occurrences are a square of bits. Turned over,
   its row b<i> says which of those occurrences met the item at place i, and that is a word of the pair's cover. #}
{% from 'mine/masks/head.sql' import head_items, placed %}
{% from 'mine/scan.sql' import scan %}
{% set slabs = range(1, 1 + (counting.tail_slabs or 0)) %}
{% set baskets -%}
    (SELECT * FROM {{ scan(tables.baskets, counting.scans) }} AS baskets WHERE TRUE
    {{- ' AND basket > %d' % counting.cuts[part - 2] if part > 1 }}
    {{- ' AND basket <= %d' % counting.cuts[part - 1] if part <= counting.cuts | length }})
{%- endset %}
WITH
partners AS (
    SELECT
        items.item_1,
    {% for s in slabs %}
        {{ engine.item_list('item_2', 'slab = %d' % s) }} AS slab_{{ s }},
    {% endfor %}
        least(coalesce(max(slab), 0), {{ slabs | length }}) AS last_slab
    FROM {{ tables.level_1 }} AS items
    LEFT JOIN {{ placed(tables.tail_pairs) | indent(4) }} AS pairs ON pairs.item_1 = items.item_1
    GROUP BY items.item_1
),
occurrences AS (
    SELECT
        item_1,
    {% for s in slabs %}
        CASE WHEN last_slab >= {{ s }} THEN {{ engine.mask_of('slab_%d' % s, 'codes') }} END AS mask_{{ s }},
    {% endfor %}
        mask AS mask_0
    FROM {{ engine.unnest(baskets, code='codes') }} AS tail_items
    JOIN partners ON partners.item_1 = tail_items.code
    WHERE last_slab > 0 OR mask <> 0
    UNION ALL
    SELECT code, {{ 'NULL, ' * slabs | length }}mask
    FROM {{ head_items(baskets, source, tables.codes) | indent(4) }} AS head_items
    WHERE {{ engine.shift_right('mask', 'place') }} <> 1
),
gathered AS (
    SELECT item_1, {{ engine.collect('mask_0') }} AS masks_0
    {%- for s in slabs %}, {{ engine.collect('mask_%d' % s, 'mask_%d IS NOT NULL' % s) }} AS masks_{{ s }}{% endfor +%}
    FROM occurrences
    GROUP BY item_1
),
{% set last_slab %}0{% for s in slabs %} + CASE WHEN {{ engine.length('masks_%d' % s) }} > 0 THEN 1 ELSE 0 END{% endfor %}{% endset %}
slabs AS (
    SELECT item_1, slab, {{ engine.shift_right('(%s - 1)' % engine.length('masks_0'), 6) }} AS last_word, CASE slab{% for s in range(1 + slabs | length) %} WHEN {{ s }} THEN masks_{{ s }}{% endfor %} END AS masks
    FROM {{ engine.unnest('gathered', slab=engine.series(0, last_slab)) }} AS slabs
),
square_64 AS (
    SELECT
        item_1, slab, {{ '%d + word AS ' % ((part - 1) * 2 ** 32) if part > 1 }}word,
    {% for i in range(64) %}
        coalesce({{ engine.element('masks', 'words.word * 64 + %d' % (i + 1)) }}, 0) AS b{{ i }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM {{ engine.unnest('slabs', word=engine.series(0, 'last_word')) }} AS words
    {{ engine.fence() }}
),
-- Transpose: swap the square's two off-diagonal quarters, then do the same within each quarter, and so on.
{% for half in (32, 16, 8, 4, 2, 1) %}
{% set low_bits = (2 ** 64 - 1) // (2 ** half + 1) %}
differences_{{ half }} AS (
    SELECT *
    {% for i in range(64) if (i // half) is even %}
        , {{ engine.bit_and(engine.bit_xor(engine.shift_right('b%d' % i, half), 'b%d' % (i + half)), low_bits) }} AS d{{ i }}
    {% endfor %}
    FROM square_{{ 2 * half }} {{ engine.fence() }}
),
square_{{ half }} AS (
    SELECT item_1, slab, word
    {% for i in range(64) %}
        , {{ engine.bit_xor('b%d' % i, engine.shift_left('d%d' % i, half) if (i // half) is even else 'd%d' % (i - half)) }} AS b{{ i }}
    {% endfor %}
    FROM differences_{{ half }} {{ engine.fence() }}
){{ ',' if not loop.last }}
{% endfor %}
SELECT * FROM square_1
