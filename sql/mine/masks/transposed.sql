{# Reads one `part` of baskets, and tail_pairs. Writes transposed_<part>: the covers of pairs, projected on their first item.

   Each occurrence of an item gets a mask of the partners that its basket holds. The masks of 64 occurrences are a
   square of bits. Transposed, its row b<i> says which of those occurrences met the partner at place i, and that is
   a word of the pair's cover. #}
{% from 'mine/masks/places.sql' import head_items, placed %}
{% from 'mine/parts.sql' import in_part, offset %}
{% set head, places = counting.head, counting.head + (counting.tail_partners or 0) %}
{% set more_slabs = range(1, (places + 63) // 64) %}
{% set baskets = in_part(tables.baskets, counting.mask_cuts, part, counting.scans) %}

{# The bits of the places from `first` up to `end`. Most items have few partners, so they are sought a few at a time. #}
{% macro met(first, end, at_once=1) -%}
    {% set bits = [] %}
    {% for place in range(first, [end, first + at_once] | min) %}
        {% set _ = bits.append('\n        CASE WHEN %s THEN %s ELSE 0 END' % (engine.has('codes', 'partner_%d' % place), engine.bit(place % 64))) %}
    {% endfor %}
    {% set later = [met(first + at_once, end, at_once * 2)] if first + at_once < end else [] %}
    CASE WHEN partner_{{ first }} IS NULL THEN 0 ELSE {{ engine.bit_or(bits + later) }} END
{%- endmacro %}
WITH partners AS (
    SELECT items.item_1{% for place in range(head, places) %}, max(item_2) FILTER (WHERE place = {{ place }}) AS partner_{{ place }}{% endfor +%}
    FROM {{ tables.level_1 }} AS items
    LEFT JOIN {{ placed(tables.tail_pairs, head) }} AS pairs ON pairs.item_1 = items.item_1
    GROUP BY items.item_1
),
occurrences AS (
    SELECT
        item_1,
        {{ engine.bit_or(['mask', met(head, [places, 64] | min)]) if head < [places, 64] | min else 'mask' }} AS mask_0
    {% for s in more_slabs %}
        , CASE WHEN partner_{{ 64 * s }} IS NOT NULL THEN {{ met(64 * s, [places, 64 * s + 64] | min) }} END AS mask_{{ s }}
    {% endfor %}
    FROM {{ engine.streamed(engine.unnest(baskets, code='codes')) }} AS tail_items
    JOIN partners ON partners.item_1 = tail_items.code
    UNION ALL
    SELECT code, mask{{ ', NULL' * more_slabs | length }}
    FROM {{ head_items(baskets, head, source, tables.codes) | indent(4) }} AS head_items
    WHERE {{ engine.bit_and('mask', 'later_bits') }} <> 0
),
gathered AS (
    SELECT
        item_1,
        {{ engine.shift_right('(count(*) - 1)', 6) }} AS last_word,
        0{% for s in more_slabs %} + least(count(mask_{{ s }}), 1){% endfor %} AS last_slab,
        {{ engine.collect('mask_0') }} AS masks_0
    {% for s in more_slabs %}
        , {{ engine.collect('mask_%d' % s, 'mask_%d IS NOT NULL' % s) }} AS masks_{{ s }}
    {% endfor %}
    FROM occurrences
    GROUP BY item_1
),
slabs AS (
    SELECT
        item_1, slab, last_word,
        {% if more_slabs %}CASE slab{% for s in more_slabs %} WHEN {{ s }} THEN masks_{{ s }}{% endfor %} ELSE masks_0 END{% else %}masks_0{% endif %} AS masks
    FROM {{ engine.unnest('gathered', slab=engine.series(0, 'last_slab')) }} AS slabs
),
square_64 AS (
    SELECT
        item_1, slab, word{{ offset(part) }} AS word
    {% for i in range(64) %}
        , coalesce({{ engine.element('masks', 'words.word * 64 + %d' % (i + 1)) }}, 0) AS b{{ i }}
    {% endfor %}
    FROM {{ engine.unnest('slabs', word=engine.series(0, 'last_word')) }} AS words {{ engine.fence() }}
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
