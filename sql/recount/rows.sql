{# Reads the `source` and members. Gives the rows that the given itemsets have, with a code for each item. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'recount/matching.sql' import is_member %}
SELECT members.segment_id, {{ listed('source.tid', source.tid | length) }}, members.code
FROM (
{{ rows(source) }}
) AS source
JOIN {{ tables.members }} AS members ON {{ is_member(source) }}
