{# Reads given, and the levels that counted it in the other transactions. Rewrites itemsets with the whole counts.
   A lone target that the levels left out is added here: every holder has it, so it changes no count among them. #}
{% from 'macros.sql' import columns_of %}
{% set lone = 'target' in tables %}
SELECT
    {{ columns_of('itemsets', 'id, segment_id, length') }},
    itemsets.count + coalesce(others.count, 0) AS count,
    {{ columns_of('itemsets', 'prefix_id, last_item, codes, subsets') }},
    {{ 'FALSE' if lone else 'given.id IS NULL' }} AS wanted
FROM {{ tables.itemsets }} AS itemsets
{% if not lone %}
LEFT JOIN {{ tables.given }} AS given ON given.id = itemsets.id
{% endif %}
LEFT JOIN (
{% for k in range(1, depth + 1) %}
    SELECT id, count FROM {{ tables['level_' ~ k] }} AS counted{{ ' UNION ALL' if not loop.last }}
{% endfor %}
) AS others ON others.id = {{ 'itemsets' if lone else 'given' }}.id
{% if lone %}
UNION ALL
SELECT id, segment_id, 1, count, without_1, item_1, {{ engine.array(['item_1']) }}, {{ engine.array(['without_1']) }}, TRUE
FROM {{ tables.target }} AS target
UNION ALL
SELECT
    itemsets.id + last_id, itemsets.segment_id, length + 1, itemsets.count, itemsets.id, target.item_1,
    {{ engine.append('codes', 'target.item_1') }},
    CASE
        WHEN length = 1 THEN {{ engine.array(['target.id', 'itemsets.id']) }}
        ELSE {{ engine.append(engine.mapped('subsets', 'cell + last_id'), 'itemsets.id') }}
    END,
    TRUE
FROM {{ tables.itemsets }} AS itemsets
JOIN (
    SELECT *, greatest((SELECT max(id) FROM {{ tables.itemsets }} AS itemsets), (SELECT max(id) FROM {{ tables.target }} AS target)) AS last_id
    FROM {{ tables.target }} AS target
) AS target ON target.segment_id = itemsets.segment_id
{% if max_length %}
WHERE length < {{ max_length }}
{% endif %}
{% endif %}
