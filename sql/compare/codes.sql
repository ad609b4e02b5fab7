{# The items of the `other` side of a `pair`, to be counted under the codes that this `side` has for them. #}
{% from 'compare/shared_items.sql' import shared_items %}
WITH
{{ shared_items(pair) }}
SELECT other.segment_id AS segment_id, other.source_item AS source_item, own.segment_id AS counted_in, own.code AS code
FROM items_{{ side.name }} AS own
JOIN items_{{ other.name }} AS other ON other.key = own.key
JOIN shared_items ON shared_items.key = own.key
WHERE NOT uncounted
