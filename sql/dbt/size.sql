{# Reads level_1 to level_k. A test of within_limit stops `dbt build` before a level that is too large to join. #}
{% from 'macros.sql' import pairs_within %}
SELECT *, CASE WHEN itemsets <= {{ max_rows }} AND next_candidates <= {{ max_rows }} THEN TRUE END AS within_limit
FROM (
    SELECT
        {%+ for j in range(1, k + 1) %}{{ ' + ' if not loop.first }}(SELECT count(*) FROM {{ tables['level_' ~ j] }} AS itemsets){% endfor %} AS itemsets,
        {{ pairs_within('siblings') }} AS next_candidates
    FROM (SELECT count(*) AS siblings FROM {{ tables['level_' ~ k] }} AS itemsets GROUP BY without_{{ k }}) AS prefixes
) AS sizes
