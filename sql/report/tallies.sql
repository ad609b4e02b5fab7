{# How many of a `selection` of a `run`'s rules have each item on one `side`, in `segment_ids`: the `most` highest. #}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }},
sides AS (
    SELECT codes, uses
    FROM (
        SELECT {{ side }}_id AS id, count(*) AS uses FROM kept
        WHERE segment_id IN ({{ segment_ids | join(', ') }})
        GROUP BY {{ side }}_id
    ) AS used
    JOIN {{ run.tables.itemsets }} AS itemsets ON itemsets.id = used.id
)
SELECT items.segment_id, items.item, CAST(sum(uses) AS BIGINT) AS tally
FROM {{ engine.unnest('sides', code='codes') }} AS members
JOIN {{ run.tables['items'] }} AS items ON items.code = members.code
GROUP BY items.segment_id, items.item
ORDER BY tally DESC, 1 ASC, 2 ASC
LIMIT {{ most }}
