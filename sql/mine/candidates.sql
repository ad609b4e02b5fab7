{# Reads level_(k-1). Writes candidates_k, each linked to its k subsets.
   Counting inference: if a subset has an item that adds nothing (it is no generator), then the same
   item adds nothing to the candidate, whose count is therefore the lowest of its subsets'.
   If that is so of every candidate, all are `inferred` to be frequent, and this writes level_k itself. #}
{% from 'macros.sql' import columns_of, listed %}
{% set previous = tables['level_' ~ (k - 1)] %}
{% set last = k - 1 %}
{% set others = range(1, last) %}
-- Join: two itemsets with the same prefix, in the order of their last items.
WITH joined AS (
    SELECT
        {{ engine.row_id() }} AS place, a.*,
        b.id AS right_id, b.item_{{ last }} AS item_{{ k }}, b.count AS right_count, b.generator AS right_generator
    FROM {{ previous }} AS a
    JOIN {{ previous }} AS b ON a.without_{{ last }} = b.without_{{ last }} AND a.item_{{ last }} < b.item_{{ last }}
)
SELECT
    (SELECT {{ 'max(id) FROM ' ~ previous if k > 2 else 'max(code) FROM ' ~ tables.codes }}) + joined.place AS id,
    joined.segment_id AS segment_id,
    {{ columns_of('joined', listed('item', k)) }},
{% for j in others %}
    subset_{{ j }}.id AS without_{{ j }},
{% endfor %}
    joined.right_id AS without_{{ last }},
    joined.id AS without_{{ k }},
    least(joined.count, right_count{% for j in others %}, subset_{{ j }}.count{% endfor %}) AS {{ 'count' if inferred else 'lowest_subset_count' }},
{% if inferred %}
    FALSE AS generator
{% else %}
    joined.generator AND right_generator{% for j in others %} AND subset_{{ j }}.generator{% endfor %} AS needs_counting
{% endif %}
FROM joined
{% if others %}
-- Prune: anti-join each subset with the level below, and drop a candidate if any has no match.
-- Its two parents are two of its subsets. Each other is a subset of the left parent, plus the last item.
{% for j in others %}
LEFT JOIN {{ previous }} AS subset_{{ j }} ON {% block same_subset scoped -%}
    subset_{{ j }}.without_{{ last }} = joined.without_{{ j }} AND subset_{{ j }}.item_{{ last }} = joined.item_{{ k }}
{%- endblock +%}
{% endfor %}
WHERE NOT ({% for j in others %}subset_{{ j }}.id IS NULL{{ ' OR ' if not loop.last }}{% endfor %})
{% elif source.has_categories %}
-- Prune: no item is paired with its own category.
WHERE NOT {{ engine.exists(tables.ancestor_pairs ~ ' AS related', {'related.left_id': 'joined.id', 'related.right_id': 'joined.right_id'}) }}
{% endif %}
