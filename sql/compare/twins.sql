{# The itemsets that both sides of a `pair` have stored, by their ids in each. #}
{% from 'compare/shared_items.sql' import shared_items %}
{% from 'query/items_of.sql' import decoded %}
WITH
{{ shared_items(pair) }}
SELECT a.id AS id_a, b.id AS id_b
{% for side in pair.sides %}
{{ 'FROM' if loop.first else 'JOIN' }} (
    {{ decoded({'tables': {'itemsets': side.run.tables.itemsets, 'items': '(SELECT code, number AS item FROM coded_%s)' % side.name}, 'labelled': false}, 'segment_id = %d' % side.segment.id) | indent(4) }}
) AS {{ side.name }}
{% endfor %}
    ON a.items = b.items
