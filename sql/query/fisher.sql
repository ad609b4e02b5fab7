{# Defines fisher: the one-sided Fisher exact p of each distinct 2×2 table among the `tested`, which is the
   hypergeometric tail P(X >= count). #}
{# Stirling's series, good to 2e-11 from 7 up. #}
{% macro log_factorial(x) -%}
    CASE WHEN {{ x }} < 7
        THEN ln({{ engine.real('CASE %s WHEN 2 THEN 2 WHEN 3 THEN 6 WHEN 4 THEN 24 WHEN 5 THEN 120 WHEN 6 THEN 720 ELSE 1 END' % x) }})
        ELSE ({{ x }} + 0.5) * ln({{ x }}) - {{ x }} + 0.9189385332046727
            + (1 - (1 - (2 - 1.5 / ({{ x }} * {{ x }})) / (7 * {{ x }} * {{ x }})) / (30 * {{ x }} * {{ x }})) / (12 * {{ x }})
    END
{%- endmacro %}
{% macro fisher(tested) %}
{% set run = 16 %}
{% set key = 'count, lhs_count, rhs_count, n' %}
-- Always sum the tail that leads away from the mean, whose terms shrink. At or below the mean, that is
-- the tail of the table with its columns swapped, and p is one minus it.
fisher_tables AS (
    SELECT
        {{ key }},
        above,
        {{ engine.real('CASE WHEN above THEN count ELSE lhs_count - count + 1 END') }} AS start,
        {{ engine.real('lhs_count') }} AS row_1,
        {{ engine.real('n - lhs_count') }} AS row_2,
        {{ engine.real('CASE WHEN above THEN rhs_count ELSE n - rhs_count END') }} AS column_1,
        {{ engine.real('CASE WHEN above THEN n - rhs_count ELSE rhs_count END') }} AS column_2,
        {{ engine.real('n') }} AS total
    FROM (SELECT DISTINCT {{ key }}, count * n > lhs_count * rhs_count AS above FROM {{ tested }}) AS distinct_tables
),
fisher_tails AS (
    SELECT
        *,
        {% for margin in ('row_1', 'row_2', 'column_1', 'column_2') %}
        {{ '+ ' if not loop.first }}{{ log_factorial(margin) | indent(4) }}
        {% endfor %}
        - {{ log_factorial('total') | indent(4) }} AS log_margins,
        -- Terms stop mattering after 8 standard deviations, or sooner if the first ratio between them is small.
        CAST(least(
            least(row_1, column_1) - start,
            25 + 8 * sqrt(row_1 * row_2 * column_1 * column_2 / (total * total * total)),
            1 + 30 / greatest(1e-9, ln(
                (start + 1) * (row_2 - column_1 + start + 1) / greatest(1e-9, (row_1 - start) * (column_1 - start))
            ))
        ) AS BIGINT) AS last_step
    FROM fisher_tables
    WHERE start <= least(row_1, column_1)
),
-- Terms come in runs of {{ run }}. The first is worked out from factorials, and each other from the one before.
fisher_runs AS (
    SELECT
        {{ key }}, above, log_margins,
        start + step AS a, row_1 - start - step AS b, column_1 - start - step AS c, row_2 - column_1 + start + step AS d
    FROM (
        SELECT *, number * {{ run }} AS step
        FROM {{ engine.unnest('fisher_tails', number=engine.series(0, engine.quotient('last_step', run))) }} AS runs
    ) AS steps
),
fisher AS (
    SELECT
        {% for count in key.split(', ') %}{{ count }} AS of_{{ count }}, {% endfor +%}
        CASE WHEN above THEN sum(terms) ELSE 1 - sum(terms) END AS fisher_p
    FROM (
        -- PostgreSQL's exp() raises an error where it would round to zero.
        SELECT {{ key }}, above, CASE WHEN log_first > -740 THEN exp(log_first) * times_first ELSE 0 END AS terms
        FROM (
            SELECT
                {{ key }}, above,
                log_margins
                {% for cell in 'abcd' %}
                - {{ log_factorial(cell) | indent(12) }}
                {% endfor %}
                    AS log_first,
                {% for i in range(run - 1) %}
                1 + (b - {{ i }}) * (c - {{ i }}) / ((a + {{ i + 1 }}) * (d + {{ i + 1 }})) * (
                {% endfor %}
                1{{ ')' * (run - 1) }} AS times_first
            FROM fisher_runs
        ) AS logs
    ) AS runs
    GROUP BY {{ key }}, above
),
{% endmacro %}

{# Joins a row `tested` to its p. One that has no row there is 1. #}
{% macro with_p(tested) -%}
LEFT JOIN fisher ON {% for count in ('count', 'lhs_count', 'rhs_count', 'n') %}{{ ' AND ' if not loop.first }}of_{{ count }} = {{ tested }}.{{ count }}{% endfor %}
{%- endmacro %}
