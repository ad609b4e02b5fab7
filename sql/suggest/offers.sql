{# Reads contents and ranked. Gives the number of the item that each rule of a `run` offers to each basket that has its
   lhs, of at most `longest` items. To `fill` so many places, popular items are offered after all the rules. #}
{% from 'query/supporting.sql' import supporting %}
WITH
targets AS {{ engine.shared() }}(SELECT DISTINCT lhs_id AS id FROM {{ tables.ranked }} AS ranked),
{{ supporting(run, tables.contents, longest) }}

SELECT basket, rhs_id AS number, place
FROM {{ engine.streamed('supporting') }} AS supporting
JOIN {{ tables.ranked }} AS ranked ON ranked.lhs_id = supporting.id
{% if fill %}
{% set sizes %}(
    SELECT baskets.basket, segment_id, CAST(count(contents.basket) AS BIGINT) AS size
    FROM {{ tables.baskets }} AS baskets
    LEFT JOIN {{ tables.contents }} AS contents ON contents.basket = baskets.basket
    GROUP BY baskets.basket, segment_id
){% endset %}
{% set most = 'least(size + %d, (SELECT CAST(count(*) AS BIGINT) + 1 FROM %s AS popular))' % (fill, tables.popular) %}
UNION ALL
SELECT basket, number, {{ 2 ** 40 }} + popular.popularity
FROM {{ engine.unnest('(SELECT *, %s AS most FROM %s AS sizes)' % (most, sizes), popularity=engine.series(1, 'most')) }} AS wanted
JOIN {{ tables.popular }} AS popular ON popular.segment_id = wanted.segment_id AND popular.popularity = wanted.popularity
{% endif %}
