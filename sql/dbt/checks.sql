{# One row for dbt's tests, in which a NULL is a failure. #}
SELECT
    itemsets,
    rules,
    CASE WHEN itemsets <= {{ max_rows }} AND coalesce(rules, 0) <= {{ max_rows }} THEN TRUE END AS within_limit,
    CASE WHEN (SELECT count(*) FROM {{ longer }} AS longer) = 0 THEN TRUE END AS is_complete
FROM (
{% include 'store/totals.sql' %}

) AS totals
