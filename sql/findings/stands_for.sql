{# How many of a `selection` of a `run`'s rules each finding stands for: those that are made only of its range's
   items, or have all its own. A rule goes to the first such finding. `members` has each range's items. #}
{% from 'macros.sql' import values %}
{% from 'query/kept.sql' import kept %}
WITH
{{ kept(run, selection) }},
represented AS (
    SELECT id, min(rank) AS rank
    FROM (
        SELECT id, rank
        FROM {{ engine.streamed(engine.unnest(run.tables.itemsets, code='codes')) }} AS items
        JOIN {{ values('members', ['rank', 'code', 'is_own', 'own_items'], members) }} ON members.code = items.code
        GROUP BY id, length, rank, own_items
        HAVING count(*) = length OR count(*) FILTER (WHERE is_own) = own_items
    ) AS matches
    GROUP BY id
)
SELECT rank, count(*) FROM kept JOIN represented ON represented.id = kept.itemset_id GROUP BY rank
