{# Reads level_(k-1). Writes candidates_k, each as the ids of the two itemsets that it was joined from. #}
{% from 'macros.sql' import numbered %}
{% set previous = tables['level_' ~ (k - 1)] %}
-- Join: two itemsets with the same prefix, in the order of their last items.
WITH joined AS (
    SELECT
        a.id AS left_id,
        b.id AS right_id,
        {% for j in range(1, k - 1) %}
        a.without_{{ j }},
        {% endfor %}
        b.item_{{ k - 1 }} AS last_item
    FROM {{ previous }} AS a
    JOIN {{ previous }} AS b
        ON a.without_{{ k - 1 }} = b.without_{{ k - 1 }} AND a.item_{{ k - 1 }} < b.item_{{ k - 1 }}
){% if k > 2 %},
-- The two parents are frequent. Each other subset is a subset of the left parent plus the last item.
subsets AS (
    SELECT left_id, right_id, last_item, {{ engine.unnest(prefix_id=engine.array([numbered('without', k - 2)])) }}
    FROM joined
),
ruled_out AS (
    SELECT left_id, right_id
    FROM subsets
    WHERE NOT EXISTS (
        SELECT 1 FROM {{ previous }} AS frequent
        WHERE frequent.without_{{ k - 1 }} = subsets.prefix_id AND frequent.item_{{ k - 1 }} = subsets.last_item
    )
){% endif %}

{% set ruled_out = 'ruled_out' if k > 2 else tables.get('kin') %}
{% if ruled_out %}
-- Prune: {{ 'a candidate with an infrequent subset cannot be frequent' if k > 2 else 'no item is paired with its own category' }}.
{% endif %}
SELECT left_id, right_id
FROM joined
{% if ruled_out %}
WHERE NOT EXISTS (
    SELECT 1 FROM {{ ruled_out }} AS ruled_out
    WHERE ruled_out.left_id = joined.left_id AND ruled_out.right_id = joined.right_id
)
{% endif %}
