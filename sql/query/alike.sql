{# Defines alike: the sides of those `rules` of a `run` that have a category of the hierarchy's column `level` on both. #}
{% macro alike(run, rules, level) %}
side_categories AS {{ engine.shared() }}(
    SELECT DISTINCT members.id, categories.category
    FROM {{ engine.unnest(run.tables.itemsets, code='codes') }} AS members
    JOIN {{ run.tables['items'] }} AS items ON items.code = members.code
    JOIN {{ run.tables.categories }} AS categories ON categories.item = {{ engine.spelling('items.source_item') }}
    WHERE categories.level = {{ level | literal }}
),
alike AS (
    SELECT lhs_id, rhs_id
    FROM (
        SELECT lhs_id, rhs_id, category FROM {{ rules }} AS rules JOIN side_categories AS rhs ON rhs.id = rules.rhs_id
    ) AS sought
    WHERE {{ engine.exists('side_categories AS lhs', {'lhs.id': 'sought.lhs_id', 'lhs.category': 'sought.category'}) }}
),
{% endmacro %}
