{# Reads one `part` of baskets, level_2 and candidates_3. Writes covers_2 or its part, projected:
   transactions are numbered afresh within each first item, so a cover is only as long as that item's count.
   Every later candidate has two parents with the same first item, so their bits line up. #}
{% from 'mine/bitmaps.sql' import pack, parents %}
{% from 'mine/long_baskets.sql' import in_long_baskets, of_usual_length %}
{% from 'mine/parts.sql' import in_part, offset %}
WITH pairs AS {{ engine.shared() }}(
    SELECT id, item_1, item_2 FROM {{ tables.level_2 }} AS pairs WHERE id IN ({{ parents(tables.candidates_3, 3) }})
),
baskets AS (
{% block baskets %}
    SELECT codes FROM {{ in_part(tables.baskets, counting.sort_cuts, part) }} AS baskets WHERE {{ of_usual_length(3, counting) }}
{% endblock %}
),
projected AS (
    SELECT item_1, {{ engine.after('codes', 'place') }} AS later_items
    FROM {{ engine.streamed(engine.enumerate('baskets', 'codes', 'item_1', 'place')) }} AS firsts
    WHERE place + 2 <= {{ engine.length('codes') }} AND item_1 IN (SELECT item_1 FROM pairs)
),
numbered AS (
    SELECT item_1, later_items, place{{ offset(part) }} AS position
    FROM {{ engine.numbered('projected', 'place', by='item_1') }} AS projected
),
positions AS (
    SELECT pairs.id, partners.position
    FROM {{ engine.streamed(engine.unnest('numbered', item_2='later_items')) }} AS partners
    JOIN pairs ON pairs.item_1 = partners.item_1 AND pairs.item_2 = partners.item_2
{% if counting.long_basket and part == 1 %}
    UNION ALL
    -- Negative positions cannot clash with those above.
    SELECT id, -dense_rank() OVER (PARTITION BY item_1 ORDER BY basket)
    FROM ({{ in_long_baskets('pairs', tables.baskets, counting) | indent(4) }}) AS found
{% endif %}
)
{{ pack('positions', counting.words) }}
