{# The catalogue, from its `log`: the last entry of each run, unless that says it was dropped. #}
SELECT run, transactions, items, min_count, itemsets, rules, source, settings, time, format_version, store, details
FROM (SELECT *, row_number() OVER (PARTITION BY {{ engine.lower('run') }} ORDER BY entry DESC, store DESC) AS place FROM {{ log }}) AS entries
WHERE place = 1 AND store IS NOT NULL
