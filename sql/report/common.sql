{# The `most` commonest items in each of a `run`'s `segment_ids`, but none that is `excluded`, and the frequent
   pairs of them. #}
{% from 'query/items_of.sql' import decoded %}
WITH
commonest AS {{ engine.shared() }}(
    SELECT id
    FROM (
        SELECT id, row_number() OVER (PARTITION BY segment_id ORDER BY count DESC, id ASC) AS place
        FROM {{ run.tables.itemsets }} AS itemsets
        WHERE length = 1 AND segment_id IN ({{ segment_ids | join(', ') }}) AND id NOT IN ({{ excluded | join(', ') or 0 }})
        {% if run.next %}
            AND id IN (SELECT code FROM {{ run.tables['items'] }} AS items WHERE later)
        {% endif %}
    ) AS ranked
    WHERE place <= {{ most }}
),
wanted AS (
    SELECT id FROM commonest
    UNION ALL
    SELECT pairs.id
    FROM {{ run.tables.itemsets }} AS pairs
    JOIN commonest AS one ON one.id = {{ engine.element('pairs.subsets', 1) }}
    JOIN commonest AS other ON other.id = pairs.prefix_id
    WHERE pairs.length = 2
)
SELECT segment_id, items, count
FROM (
    {{ decoded(run, 'id IN (SELECT id FROM wanted)', ['segment_id', 'count']) | indent(4) }}
) AS decoded
ORDER BY count DESC, items ASC
