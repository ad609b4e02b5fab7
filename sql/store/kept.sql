{# Rows that a statement carries with it. `numbers` has each column's whole numbers, with commas between. #}
{% set arrays = {} %}
{% for name, text in numbers.items() %}{% set _ = arrays.update({name: engine.split("'%s'" % (text or 0), ',')}) %}{% endfor %}
SELECT {% for name in numbers %}CAST({{ name }} AS BIGINT) AS {{ name }}{{ ', ' if not loop.last }}{% endfor +%}
FROM {{ engine.unnest('(SELECT 1 AS one)', where='FALSE' if '' in numbers.values(), **arrays) }} AS numbers
