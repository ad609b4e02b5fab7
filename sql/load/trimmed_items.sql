{# Trims the items of `query`, which is much cheaper here than inside the arrays they came from. #}
{% import 'load/spellings.sql' as spellings %}
SELECT * REPLACE ({{ spellings.trimmed('item') }} AS item)
FROM (
{{ query }}
)
