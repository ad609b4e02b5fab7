{# Between the bits of a basket's mask and the codes of the head items. #}

{# The code of bit 0. A basket says which it is only if there are segments. #}
{% macro head_start(source, codes) -%}
    {{ 'head_start' if source.by else '(SELECT max(head_start) FROM %s AS codes)' % codes }}
{%- endmacro %}

{# A row for each head item of each of the `baskets`, with its code and its place. #}
{% macro head_items(baskets, source, codes) -%}
(
    SELECT mask, place, {{ head_start(source, codes) }} + place AS code
    FROM {{ baskets }} AS baskets
    JOIN (
        SELECT CAST(place AS INTEGER) AS place, {{ engine.bit('place') }} AS bit
        FROM {{ engine.unnest('(SELECT 1 AS one)', place=engine.series(0, 63)) }} AS places
    ) AS places ON {{ engine.bit_and('mask', 'bit') }} <> 0
)
{%- endmacro %}

{# The frequent pairs of tail items. Each has a place among those of its first item: a slab from 1 up, and a bit. #}
{% macro placed(tail_pairs) -%}
(
    SELECT id, item_1, item_2, 1 + {{ engine.shift_right('place', 6) }} AS slab, {{ engine.bit_and('place', 63) }} AS place
    FROM (SELECT *, row_number() OVER (PARTITION BY item_1 ORDER BY item_2 ASC) - 1 AS place FROM {{ tail_pairs }} AS pairs) AS pairs
)
{%- endmacro %}

{# The rows of transposed_1, transposed_2 … #}
{% macro transposed(tables, counting) -%}
({% for part in range(1, counting.cuts | length + 2) %}{{ ' UNION ALL ' if part > 1 }}SELECT * FROM {{ tables['transposed_' ~ part] }}{% endfor %})
{%- endmacro %}
