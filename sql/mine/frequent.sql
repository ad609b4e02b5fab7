{# The end of both counting steps: keep the frequent rows of `counted`, and link each to its subsets. #}
{% set previous = tables['level_' ~ (k - 1)] %}
SELECT
    (SELECT max(id) FROM {{ previous }}) + {{ engine.row_id() }} AS id,
    a.segment_id,
    counted.count,
{% for j in range(1, k) %}
    a.item_{{ j }},
{% endfor %}
    b.item_{{ k - 1 }} AS item_{{ k }},
{% for j in range(1, k - 1) %}
    subset_{{ j }}.id AS without_{{ j }},
{% endfor %}
    b.id AS without_{{ k - 1 }},
    a.id AS without_{{ k }}
FROM counted
JOIN {{ previous }} AS a ON a.id = counted.left_id
JOIN {{ previous }} AS b ON b.id = counted.right_id
JOIN {{ tables.segments }} AS segments ON segments.segment_id = a.segment_id
{% for j in range(1, k - 1) %}
LEFT JOIN {{ previous }} AS subset_{{ j }}
    ON subset_{{ j }}.without_{{ k - 1 }} = a.without_{{ j }} AND subset_{{ j }}.item_{{ k - 1 }} = b.item_{{ k - 1 }}
{% endfor %}
WHERE counted.count >= segments.min_count
