{# Reads level_(k-1). Writes candidates_k, each linked to its k subsets.
   Counting inference: if a subset has an item that adds nothing (it is no generator), then the same
   item adds nothing to the candidate, whose count is therefore the lowest of its subsets'. #}
{% from 'macros.sql' import numbered %}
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
),
-- Its two parents are two of its subsets. Each other is a subset of the left parent, plus the last item.
linked AS {{ engine.shared() if others }}(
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
    LEFT JOIN {{ previous }} AS subset_{{ j }} ON {{ engine.same_pair(
        ('subset_%d.without_%d' % (j, last), 'subset_%d.item_%d' % (j, last)), ('joined.without_%d' % j, 'joined.item_%d' % k)
    ) }}
    {% endfor %}
){% if others %},
ruled_out AS (
    SELECT without_{{ k }} AS left_id, without_{{ last }} AS right_id
    FROM linked
    WHERE {% for j in others %}without_{{ j }} IS NULL{{ ' OR ' if not loop.last }}{% endfor %}

){% endif %}

SELECT linked.* FROM linked
{% if others or 'kin' in tables %}
-- Prune: {{ 'a candidate with an infrequent subset cannot be frequent' if others else 'no item is paired with its own category' }}.
{{ engine.anti_join(
    'ruled_out' if others else tables.kin ~ ' AS ruled_out',
    'ruled_out.left_id = linked.without_%d AND ruled_out.right_id = linked.without_%d' % (k, last)
) }}
{% endif %}
