{# Writes popular: a `run`'s `items` with their rank in each segment, but no category and none that is `excluded`.
   Of an item that the run did not count, only the rows are known. #}
{% from 'macros.sql' import share %}
SELECT
    items.segment_id AS segment_id, items.number, items.item, items.source_item AS code, itemsets.count,
    {{ share('itemsets.count', 'segments.n') }} AS support,
    row_number() OVER (
        PARTITION BY items.segment_id
        ORDER BY coalesce(itemsets.count, {{ 'row_count' if run.targeted else 'least(row_count, coalesce(min_count - 1, row_count))' }}) DESC, {{ engine.byte_order('items.item') }} ASC
    ) AS popularity
FROM (
{{ items }}
) AS items
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = items.segment_id
LEFT JOIN {{ run.tables.itemsets }} AS itemsets ON itemsets.length = 1 AND itemsets.id = items.code
WHERE {{ 'items.later' if run.next else 'TRUE' }}
{% if excluded %}
    AND identity NOT IN ({{ excluded | map('literal') | join(', ') }})
{% endif %}
{% if 'ancestor_pairs' in run.tables %}
    AND identity NOT IN (SELECT mined_as FROM {{ run.tables.lineage }} AS lineage WHERE item <> mined_as)
{% endif %}
