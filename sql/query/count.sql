SELECT count(*) FROM (
{{ query }}
) AS counted
