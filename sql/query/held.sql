{# How many of the `rules` there are, how many held, and of how many the lhs never came up. #}
SELECT count(*), count(*) FILTER (WHERE held), count(*) FILTER (WHERE new_confidence IS NULL) FROM (
{{ rules }}
) AS rules
