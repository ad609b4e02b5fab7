{# A run's sizes, from its stored tables. Of a `targeted` run, only the wanted itemsets count. #}
SELECT
    (SELECT CAST(sum(n) AS BIGINT) FROM {{ tables.segments }} AS segments) AS transactions,
    (SELECT count(DISTINCT item) FROM {{ tables['items'] }} AS items) AS items,
    (SELECT count(*) FROM {{ tables.itemsets }} AS itemsets{{ ' WHERE wanted' if targeted }}) AS itemsets,
    {{ '(SELECT count(*) FROM %s AS rules)' % tables.rules if 'rules' in tables else 'CAST(NULL AS BIGINT)' }} AS rules
