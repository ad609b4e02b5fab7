{# Whether a `run` has an itemset that could give one of its rules. #}
SELECT 1 FROM {{ run.tables.itemsets }} AS itemsets WHERE length > 1{{ ' AND wanted' if run.targeted }} LIMIT 1
