{# The answer of `why`, a row a segment. `members` numbers the sets of items that the `answers` name, with 0 for
   the one asked about. Items come from the `run`'s `items`, so that they keep their type. #}
{% from 'macros.sql' import values %}
WITH sets AS {{ engine.shared() }}(
    SELECT number, {{ engine.item_list('item') }} AS items{{ ', %s AS item_codes' % engine.list_by_item('source_item', 'item') if run.labelled }}
    FROM (
        SELECT DISTINCT members.number, items.item, items.source_item
        FROM ({{ items }}) AS items
        JOIN {{ values('members', ['number', 'identity'], members) }} ON members.identity = items.identity
    ) AS members
    GROUP BY number
)
SELECT
    {{ 'segment, ' if run.segmented }}asked.items AS items,
    verdict,
    CAST(count AS BIGINT) AS count,
    min_count,
    subset.items AS subset,
    explanation{{ ', asked.item_codes AS item_codes' if run.labelled }}
FROM {{ values('answers', ['segment_id', 'verdict', 'explanation', 'count', 'subset_number'], answers) }}
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = answers.segment_id
JOIN sets AS asked ON asked.number = 0
LEFT JOIN sets AS subset ON subset.number = answers.subset_number
