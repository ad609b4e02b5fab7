{# Reads the `source` and orders. Writes order_pairs: the rows of each order and of its customer's next one, as one
   transaction. An order is the `later` half of one pair, and the earlier half of the next. #}
{% from 'mine/source.sql' import rows %}
{% set by_tid %}
    {%- for column in source.tid %}{% set tid = 'tid_%d' % loop.index %}
        {#- A file's numbers are read as text, in which 10 would come before 9. #}
        {%- if column in source.text_tid %}, CASE WHEN {{ engine.matches(engine.spelling(tid), '^[0-9]+$') }} THEN length({{ engine.spelling(tid) }}) END ASC NULLS LAST{% endif -%}
        , {{ engine.byte_order(tid) }} ASC
    {%- endfor %}
{% endset %}
WITH linked AS {{ engine.shared() }}(
    {# No number is 0, but some engines give NULL past the ends only for what could be NULL. #}
    SELECT *, lag(nullif(number, 0)) OVER history AS previous, lead(nullif(number, 0)) OVER history AS following
    FROM {{ tables.orders }} AS orders
    WHERE customer IS NOT NULL AND placed IS NOT NULL
    WINDOW history AS (PARTITION BY {{ 'segment, ' if source.by }}customer ORDER BY placed ASC{{ by_tid | trim }})
),
halves AS (
    SELECT *, number AS pair, FALSE AS later FROM linked WHERE following IS NOT NULL
    UNION ALL
    SELECT *, previous, TRUE FROM linked WHERE previous IS NOT NULL
)
SELECT {{ 'source.segment, ' if source.by }}pair, later, source.item
FROM (
{{ rows(source) }}
) AS source
JOIN halves ON {{ engine.same('halves.segment', 'source.segment') if source.by else 'TRUE' }}
    {%- for j in range(1, source.tid | length + 1) %} AND halves.tid_{{ j }} = source.tid_{{ j }}{% endfor +%}
