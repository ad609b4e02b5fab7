{# How many transactions some itemsets were `recounted` in. #}
SELECT CAST(sum(count) AS BIGINT) FROM (
{{ recounted }}
) AS recounted
WHERE id < 0
