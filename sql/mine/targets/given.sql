{# Reads itemsets. Writes given: those that lack an item of one of the `sets`, each with its two parents. Other
   transactions than the holders have them too, and are yet to be counted. #}
{% from 'mine/sides.sql' import has_each %}
SELECT id, length, last_item, prefix_id, {{ engine.element('subsets', 'greatest(length - 1, 1)') }} AS sibling_id
FROM {{ tables.itemsets }} AS itemsets
{% if sets %}
{% set wanted %}(SELECT id FROM {{ tables.itemsets }} AS itemsets WHERE {{ has_each(tables, 'itemsets', sets) }}) AS wanted{% endset %}
WHERE NOT {{ engine.exists(wanted, {'wanted.id': 'itemsets.id'}) }}
{% endif %}
