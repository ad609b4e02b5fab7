{# Between a stored run's itemsets and their items. #}

{# The items of the itemsets that meet `condition`, as the user's own values in ascending order.
   In a labelled `run`, item_codes has the values behind the labels. #}
{% macro decoded(run, condition, keep=[]) -%}
SELECT
{% for column in ['id'] + keep %}
    members.{{ column }},
{% endfor %}
{% if run.labelled %}
    {{ engine.list_by_item('items.source_item', 'items.item') }} AS item_codes,
{% endif %}
    {{ engine.item_list('items.item') }} AS items
FROM {{ engine.unnest(run.tables.itemsets, where=condition, code='codes') }} AS members
JOIN {{ run.tables['items'] }} AS items ON items.code = members.code
GROUP BY members.{{ (['id'] + keep) | join(', members.') }}
{%- endmacro %}
