{# Reads contents. Writes cases: each item of each basket of two or more, with the codes that go when it is hidden.
   A category goes only with the last of its items. #}
SELECT basket, line, number, code, {{ 'gone' if has_categories else engine.array(['code']) ~ ' AS gone' }}
FROM (
    SELECT
        basket, line, count(*) OVER (PARTITION BY basket) AS size,
    {% if has_categories %}
        {{ engine.collect('code', 'code IS NOT NULL AND bringers = 1') }} AS gone,
    {% endif %}
        max(number) FILTER (WHERE NOT is_category) AS number,
        max(code) FILTER (WHERE NOT is_category) AS code
    FROM (SELECT *, count(*) OVER (PARTITION BY basket, code) AS bringers FROM {{ tables.contents }} AS contents) AS contents
    GROUP BY basket, line
) AS lines
WHERE size > 1
