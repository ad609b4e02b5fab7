{# How many of the `rules` have new rows in their segment; of those, how many held, and of how many the lhs never came
   up; how many have no such rows; and how many transactions they were `recounted` in. #}
SELECT
    count(new_support),
    count(*) FILTER (WHERE held),
    count(new_support) - count(new_confidence),
    count(*) - count(new_support),
    (SELECT CAST(sum(count) AS BIGINT) FROM (
{{ recounted }}
    ) AS recounted WHERE id < 0)
FROM (
{{ rules }}
) AS rules
