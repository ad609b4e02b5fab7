{# Reads given and level_(k-1). Writes candidates_k, for level 2 or 3: the given itemsets take the place of the join
   and the prune. One whose parent occurs nowhere is left out. #}
{% from 'macros.sql' import columns_of, listed %}
{% set previous = tables['level_' ~ (k - 1)] %}
SELECT
    given.id AS id,
    a.segment_id AS segment_id,
    {{ columns_of('a', listed('item', k - 1)) }},
    given.last_item AS item_{{ k }},
    b.id AS without_{{ k - 1 }},
    a.id AS without_{{ k }},
    least(a.count, b.count) AS lowest_subset_count,
    TRUE AS needs_counting
FROM {{ tables.given }} AS given
JOIN {{ previous }} AS a ON a.id = given.prefix_id
JOIN {{ previous }} AS b ON b.id = given.sibling_id
WHERE given.length = {{ k }}
