{# The codes that one_itemset.sql gives to the `items` with these `identities`. #}
{% from 'macros.sql' import values %}
SELECT segment_id, source_item, segment_id AS counted_in, CAST(segment_id * {{ identities | length ** 2 }} + m AS INTEGER) AS code
FROM ({{ items }}) AS items
JOIN {{ values('asked', ['m', 'identity'], identities) }} ON asked.identity = items.identity
