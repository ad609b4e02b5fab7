{# A row, if a `column` of codes in `table` has a text that may mark a missing value: one that starts with punctuation,
   one of the `marks`, or any word if the codes `are_numbers`. The table's statistics can mostly answer each test. #}
{% set cell = column | name %}
SELECT 1 FROM {{ table }} WHERE {{ cell }} < '0' AND {{ cell }} NOT BETWEEN '#0' AND '#9~'
UNION ALL
SELECT 1 FROM {{ table }} WHERE {{ cell }} {{ "> '9~'" if are_numbers else 'IN (%s)' % marks | map('literal') | join(', ') }}
LIMIT 1
