{# Reads given and level_(k-1). Writes candidates_k, or level_k if all are `inferred`, as mine/candidates.sql does.
   The given itemsets take the place of the join. One with a subset that occurs nowhere is pruned. #}
{% set places = range(1, k + 1) %}
SELECT
    given.id,
    given.segment_id,
{% for j in places %}
    {{ engine.element('given.codes', j) }} AS item_{{ j }},
{% endfor %}
{% for j in places %}
    subset_{{ j }}.id AS without_{{ j }},
{% endfor %}
    least({% for j in places %}{{ ', ' if j > 1 }}subset_{{ j }}.count{% endfor %}) AS {{ 'count' if inferred else 'lowest_subset_count' }},
{% if inferred %}
    FALSE AS generator
{% else %}
    {% for j in places %}{{ ' AND ' if j > 1 }}subset_{{ j }}.generator{% endfor %} AS needs_counting
{% endif %}
FROM {{ tables.given }} AS given
{% for j in places %}
LEFT JOIN {{ tables['level_' ~ (k - 1)] }} AS subset_{{ j }} ON subset_{{ j }}.id = {{ engine.element('given.subsets', j) }}
{% endfor %}
WHERE given.length = {{ k }} AND NOT ({% for j in places %}{{ ' OR ' if j > 1 }}subset_{{ j }}.id IS NULL{% endfor %})
