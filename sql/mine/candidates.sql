{# Reads level_(k-1). Writes candidates_k, each linked to its k subsets.
   Counting inference: if a subset has an item that adds nothing (it is no generator), then the same
   item adds nothing to the candidate, whose count is therefore the lowest of its subsets'. #}
{% from 'macros.sql' import numbered %}
{% set previous = tables['level_' ~ (k - 1)] %}
{% set last = k - 1 %}
{% macro is_itemset(row, prefix, item) -%}
    {{ engine.same_pair((row ~ '.without_' ~ last, row ~ '.item_' ~ last), (prefix, item)) }}
{%- endmacro %}
-- Join: two itemsets with the same prefix, in the order of their last items.
WITH joined AS (
    SELECT
        {{ engine.row_id() }} AS place, a.*,
        b.id AS right_id, b.item_{{ last }} AS item_{{ k }}, b.count AS right_count, b.generator AS right_generator
    FROM {{ previous }} AS a
    JOIN {{ previous }} AS b ON a.without_{{ last }} = b.without_{{ last }} AND a.item_{{ last }} < b.item_{{ last }}
){% if k > 2 %},
-- Its two parents are frequent. Each other subset is a subset of the left parent, plus the last item.
ruled_out AS (
    SELECT id AS left_id, right_id
    FROM (
        SELECT id, right_id, item_{{ k }}, {{ engine.unnest(prefix_id=engine.array([numbered('without', k - 2)])) }}
        FROM joined
    ) AS subsets
    {{ engine.anti_join(previous ~ ' AS frequent', is_itemset('frequent', 'subsets.prefix_id', 'subsets.item_' ~ k)) }}
){% endif %}

{% set others = range(1, last) %}
SELECT
    (SELECT max(id) FROM {{ previous }}) + joined.place AS id,
    joined.segment_id,
    {{ numbered('joined.item', k) }},
{% for j in others %}
    subset_{{ j }}.id AS without_{{ j }},
{% endfor %}
    joined.right_id AS without_{{ last }},
    joined.id AS without_{{ k }},
    least(joined.count, right_count{% for j in others %}, subset_{{ j }}.count{% endfor %}) AS lowest_subset_count,
    joined.generator AND right_generator{% for j in others %} AND subset_{{ j }}.generator{% endfor %} AS needs_counting
FROM joined
{% for j in others %}
LEFT JOIN {{ previous }} AS subset_{{ j }}
    ON {{ is_itemset('subset_' ~ j, 'joined.without_' ~ j, 'joined.item_' ~ k) }}
{% endfor %}
{% if k > 2 or 'kin' in tables %}
-- Prune: {{ 'a candidate with an infrequent subset cannot be frequent' if k > 2 else 'no item is paired with its own category' }}.
{{ engine.anti_join(
    'ruled_out' if k > 2 else tables.kin ~ ' AS ruled_out',
    'ruled_out.left_id = joined.id AND ruled_out.right_id = joined.right_id'
) }}
{% endif %}
