{# The pairs of `items` that are common enough to be tested. The p of a pair that never meets is at least
   exp(-a * b / (n - a - b + 1)), and no p is lower, so the others cannot reach an alpha of exp(-`surprise`). #}
{% macro could_pass(a, b) %}{{ a }} * {{ b }} >= {{ engine.real(surprise | string | literal) }} * (a.n - {{ a }} - {{ b }} + 1){% endmacro %}
WITH common AS {{ engine.shared() }}(
    SELECT * FROM (SELECT *, max(count) OVER (PARTITION BY segment_id) AS highest FROM (
{{ items }}
    ) AS items) AS a
    WHERE {{ could_pass('count', 'highest') }}
)
SELECT least(a.code, b.code) AS code_1, greatest(a.code, b.code) AS code_2
FROM common AS a
JOIN common AS b ON b.segment_id = a.segment_id
WHERE a.is_asked AND (a.code < b.code OR NOT b.is_asked) AND {{ could_pass('a.count', 'b.count') }}
