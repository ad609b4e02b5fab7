{# About how many items will get a code, how many rows they have, and how many of those a `head` would take.
   Given itemsets are counted in the rows of some members, or else in those that a target's holders left. #}
SELECT count(*), coalesce(sum(row_count), 0), coalesce(sum(row_count) FILTER (WHERE place <= {{ head }}), 0)
FROM (
{% if 'members' in tables %}
    SELECT sum(row_count) AS row_count, row_number() OVER (PARTITION BY segment_id ORDER BY code DESC) AS place
    FROM {{ tables.members }} AS members
    GROUP BY segment_id, code
{% else %}
    SELECT
        {{ 'source_rows - ' if 'given' in tables }}row_count AS row_count,
        row_number() OVER (PARTITION BY items.segment_id ORDER BY items.row_count DESC) AS place
    FROM {{ tables['items'] }} AS items
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
    WHERE items.row_count >= segments.min_count
{% endif %}
) AS items
