{# What the join step gives at level `k`, worked out again from the `run`'s level below: the view
   <run>_candidates_K. Without `prune` it stops after the join. #}
{% if k == 1 %}
SELECT
    {{ 'segments.segment, ' if run.segmented }}items.item AS item_1,
    FALSE AS pruned,
    {{ engine.array_if('FALSE', engine.array(['items.item'])) }} AS infrequent_subset
FROM {{ run.tables['items'] }} AS items
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = items.segment_id
{% else %}
WITH previous AS (
    SELECT * FROM {{ run.tables.itemsets }} AS itemsets WHERE length = {{ k - 1 }}
),
-- Join: the same prefix, in the order of the last items.
joined AS (
    SELECT a.id AS left_id, b.id AS right_id, a.segment_id, a.codes, a.subsets, b.last_item AS last_item
    FROM previous AS a
    JOIN previous AS b ON a.prefix_id = b.prefix_id AND a.last_item < b.last_item
),
{% if prune %}
-- Prune: leave out each item in turn, and look for what remains among the frequent itemsets.
ruled_out AS (
    SELECT left_id, right_id, max(code) AS left_out
    FROM {{ engine.unnest('joined', code='codes', prefix_id='subsets') }} AS parts
    WHERE NOT {{ engine.exists('previous', {'previous.prefix_id': 'parts.prefix_id', 'previous.last_item': 'parts.last_item'}) }}
    GROUP BY left_id, right_id
    {% if k == 2 and 'ancestor_pairs' in run.tables %}
    UNION ALL
    SELECT left_id, right_id, NULL FROM {{ run.tables.ancestor_pairs }} AS related
    {% endif %}
),
{% endif %}
decoded AS (
    SELECT
        members.segment_id AS segment_id,
        {% if prune %}
        CAST(count(ruled_out.left_id) > 0 AS BOOLEAN) AS pruned,
        {{ engine.item_list('items.item', 'items.code <> ruled_out.left_out') }} AS infrequent_subset,
        {% endif %}
        {{ engine.item_list('items.item') }} AS items
    FROM {{ engine.unnest('joined', code=engine.append('codes', 'last_item')) }} AS members
    JOIN {{ run.tables['items'] }} AS items ON items.code = members.code
    {% if prune %}
    LEFT JOIN ruled_out ON ruled_out.left_id = members.left_id AND ruled_out.right_id = members.right_id
    {% endif %}
    GROUP BY members.segment_id, members.left_id, members.right_id
)
SELECT
{% if run.segmented %}
    segments.segment,
{% endif %}
{% for j in range(1, k + 1) %}
    {{ engine.element('items', j) }} AS item_{{ j }}{{ ',' if prune or not loop.last }}
{% endfor %}
{% if prune %}
    pruned,
    {{ engine.array_if(engine.length('infrequent_subset') ~ ' > 0', 'infrequent_subset') }} AS infrequent_subset
{% endif %}
FROM decoded
{% if run.segmented %}
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = decoded.segment_id
{% endif %}
{% endif %}
