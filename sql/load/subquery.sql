{# A `query` as a relation. It ends on its own line, since it may end with a comment. #}
(
{{ query }}
) AS source
