{# Reads baskets, level_2 and candidates_3. Writes covers_2, projected: transactions are numbered afresh
   within each first item, so a cover is only as long as that item's count. Every later candidate has
   two parents with the same first item, so their bits line up.
   Large data is done a `part` at a time: the baskets between two `cuts`, with positions of their own. #}
{% from 'mine/bitmaps.sql' import pack, parents %}
{% from 'mine/long_baskets.sql' import in_long_baskets %}
WITH pairs AS {{ engine.shared() }}(
    {% call engine.smaller_side() -%}
    SELECT id, item_1, item_2 FROM {{ tables.level_2 }} WHERE id IN ({{ parents(tables, 3) }})
    {%- endcall %}

),
firsts AS (
    SELECT codes, {{ engine.enumerate('codes', 'item_1', 'place') }}
    FROM (
        SELECT {{ engine.ascending('codes') }} AS codes
        FROM {{ tables.baskets }}
        WHERE {{ engine.length('codes') }} {{ 'BETWEEN 3 AND ' ~ long_basket if long_basket else '>= 3' }}
        {% if part > 0 %}
            AND basket > {{ cuts[part - 1] }}
        {% endif %}
        {% if part < cuts | length %}
            AND basket <= {{ cuts[part] }}
        {% endif %}
    ) AS baskets
),
numbered AS (
    SELECT item_1, later_items, {{ engine.row_id('item_1') }}{{ ' + %d' % (part * 2 ** 40) if part }} AS position
    FROM (
        SELECT item_1, {{ engine.after('codes', 'place') }} AS later_items
        FROM firsts
        WHERE place + 2 <= {{ engine.length('codes') }} AND item_1 IN (SELECT item_1 FROM pairs)
        {{ engine.grouped_by('item_1') }}
    ) AS projected
),
positions AS (
    SELECT pairs.id, partners.position
    FROM (SELECT item_1, position, {{ engine.unnest(item_2='later_items') }} FROM numbered) AS partners
    JOIN pairs ON pairs.item_1 = partners.item_1 AND pairs.item_2 = partners.item_2
{% if long_basket and not part %}
    UNION ALL
    -- Negative positions cannot clash with those above.
    SELECT id, -dense_rank() OVER (PARTITION BY item_1 ORDER BY basket)
    FROM ({{ in_long_baskets('pairs', tables.baskets, long_basket) | indent(4) }}) AS found
{% endif %}
)
{{ pack('positions', words) }}
