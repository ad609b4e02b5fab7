{# The pairs of a `run`'s items, in `segment_ids`, that go together as the products of one range do: each is in at
   least a third of the other's transactions, which is at least three times what chance would give. #}
{% from 'macros.sql' import share %}
SELECT a.id, b.id, {{ share('pairs.count * n', 'a.count * b.count') }} AS lift
FROM {{ run.tables.itemsets }} AS pairs
JOIN {{ run.tables.itemsets }} AS a ON a.length = 1 AND a.id = pairs.prefix_id
JOIN {{ run.tables.itemsets }} AS b ON b.length = 1 AND b.id = pairs.last_item
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = pairs.segment_id
WHERE pairs.length = 2 AND pairs.segment_id IN ({{ segment_ids | join(', ') }})
    AND pairs.count * 3 >= greatest(a.count, b.count)
    AND pairs.count * n >= 3 * a.count * b.count
