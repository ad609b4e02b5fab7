{# Which item each bit of a mask stands for. An item's partners have places from 0 up: first the head items, which are
   the same for all, and then the tail items that it is frequent with. Places 0 to 63 are slab 0, and so on. #}

{# The caller's codes. With a `head`, that many of a segment's last codes each get a bit: head_start has bit 0. #}
{% macro with_bits(head) -%}
{% if head %}
SELECT *, CASE WHEN code >= head_start THEN {{ engine.bit('code - head_start') }} ELSE 0 END AS bit
FROM (
    SELECT *, max(code) OVER (PARTITION BY segment_id) - {{ head - 1 }} AS head_start
    FROM (
{{ caller() }}
    ) AS codes
) AS codes
{% else %}
{{ caller() }}
{% endif %}
{%- endmacro %}

{# The code of the head item at place 0. A basket says which it is only if there are segments. #}
{% macro head_start(source, codes) -%}
    {{ 'head_start' if source.by else '(SELECT max(head_start) FROM %s AS codes)' % codes }}
{%- endmacro %}

{# A row for each head item of each of the `baskets`: its code, the basket's mask, and the bits after its own. #}
{% macro head_items(baskets, head, source, codes) -%}
(
    SELECT {{ head_start(source, codes) }} + place AS code, mask, later_bits
    FROM {{ baskets }} AS baskets
    JOIN (
        SELECT
            CAST(place AS INTEGER) AS place,
            {{ engine.bit('place') }} AS bit,
            {{ engine.bit_or_agg(engine.bit('place')) }} OVER (ORDER BY place DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS later_bits
        FROM {{ engine.unnest('(SELECT 1 AS one)', place=engine.series(0, head - 1)) }} AS places
    ) AS places ON {{ engine.bit_and('mask', 'bit') }} <> 0
)
{%- endmacro %}

{# The frequent pairs of tail items, each with the place of its second item. #}
{% macro placed(tail_pairs, head) -%}
    (SELECT *, {{ head - 1 }} + CAST(row_number() OVER (PARTITION BY item_1 ORDER BY item_2 ASC) AS BIGINT) AS place FROM {{ tail_pairs }} AS pairs)
{%- endmacro %}
