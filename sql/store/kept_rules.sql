{# How many rules two runs have in common. `old` and `new` have their tables, as they can stand after FROM. #}
{% macro named(tables) %}
    SELECT members.id, {{ engine.spelling('segment') if segmented else "''" }} AS segment, items
    FROM (
        SELECT members.id, members.segment_id, {{ engine.item_list(engine.spelling('items.source_item')) }} AS items
        FROM {{ engine.unnest(tables.itemsets, code='codes') }} AS members
        JOIN {{ tables['items'] }} AS items ON items.code = members.code
        GROUP BY members.id, members.segment_id
    ) AS members
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = members.segment_id
{% endmacro %}
WITH twins AS {{ engine.shared() }}(
    SELECT was.id AS old_id, now.id AS new_id
    FROM (
{{ named(old) }}
    ) AS was
    JOIN (
{{ named(new) }}
    ) AS now ON now.items = was.items AND {{ engine.same('now.segment', 'was.segment') }}
),
carried AS (
    SELECT lhs.new_id AS lhs_id, rhs.new_id AS rhs_id
    FROM {{ old.rules }} AS was
    JOIN twins AS lhs ON lhs.old_id = was.lhs_id
    JOIN twins AS rhs ON rhs.old_id = was.rhs_id
    {{ engine.fence() }}
)
SELECT count(*) FROM {{ engine.streamed('carried') }} AS carried JOIN {{ new.rules }} AS now USING (lhs_id, rhs_id)
