{# Reads the source and matches. Writes holders: the transactions with an item of every set. No other can hold a
   wanted itemset. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% set key = ('segment, ' if source.by else '') ~ listed('tid', source.tid | length) %}
SELECT {{ key }}
FROM (
{{ rows(source) }}
) AS source
JOIN {{ tables.matches }} AS matches ON matches.source_item = source.item
GROUP BY {{ key }}
{% if sets | length > 1 %}
HAVING count(DISTINCT number) = {{ sets | length }}
{% endif %}
