{# Rewrites level_k without its dead ends. Where a set has several items, an itemset may be frequent among the holders
   but with no one of them. It can then be part of a wanted itemset only if each of its subsets is frequent with one. #}
{% from 'macros.sql' import listed %}
{% from 'mine/sides.sql' import codes_of %}
{% set level = tables['level_' ~ k] %}
WITH links AS {{ engine.shared() }}(
    SELECT id, code, subset_id
    FROM {{ engine.unnest(level, code=engine.array([listed('item', k)]), subset_id=engine.array([listed('without', k)])) }} AS links
),
dead_ends AS (
{% for items in sets %}
    {{ 'UNION ALL' if not loop.first }}
    {% set matched %}(SELECT subset_id FROM links WHERE id IN (SELECT id FROM links WHERE code IN {{ codes_of(tables, items) }})){% endset %}
    SELECT id FROM links WHERE NOT {{ engine.exists(matched ~ ' AS matched', {'matched.subset_id': 'links.subset_id'}) }}
{% endfor %}
)
SELECT * FROM {{ level }} AS itemsets WHERE NOT {{ engine.exists('dead_ends', {'dead_ends.id': 'itemsets.id'}) }}
