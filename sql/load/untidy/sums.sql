{# For each of the `columns` of `relation`, with the cells that it is known to have: the sum of its cells, in which
   a word counts as 1; how many are filled; and how many others are words. Currency signs do not matter, nor do
   marks between thousands that can be nothing else. #}
SELECT
{% for column, known in columns.items() %}
{% set cell = 'trim(%s)' % engine.text(column | name) %}
{% set bare %}regexp_replace({{ cell }}, '[\p{Sc}\pZ]', '', 'g'){% endset %}
{% set number %}TRY_CAST(replace(
            CASE WHEN regexp_matches({{ cell }}, '\d[.,]\d{3}[.,]') THEN regexp_replace({{ bare }}, '[.,](\d{3})', '\1', 'g') ELSE {{ bare }} END, ',', '.'
        ) AS DOUBLE){% endset %}
{% set is_filled %}lower({{ cell }}) NOT IN ({{ no | map('literal') | join(', ') }}){% endset %}
{% set is_other %}{{ is_filled }} AND {{ cell }} NOT IN ({{ (known + [column]) | map('literal') | join(', ') }}){% endset %}
    [
        coalesce(sum(coalesce({{ number }}, 1)) FILTER ({{ is_filled }} AND {{ cell }} <> {{ column | literal }}), 0),
        count(*) FILTER ({{ is_filled }}),
        count(*) FILTER ({{ is_other }} AND {{ number }} IS NULL)
    ]{{ ',' if not loop.last }}
{% endfor %}
FROM {{ relation }}
