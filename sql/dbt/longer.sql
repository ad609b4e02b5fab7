{# Reads level_k, the last one. Gives a row if a longer itemset could be frequent: one of the `candidates` of the next
   level, or any itemset with a lone target that would make it too long. #}
SELECT 1 AS found FROM (
{{ candidates if 'target' not in tables else 'SELECT id FROM %s AS itemsets' % tables['level_' ~ k] }}
) AS longer
LIMIT 1
