{# Reads level_k. For each prefix, how many of the items that extend it are sure to be frequent in any combination.
   An item is missing from some of the prefix's transactions. Even if no two were missing from the same one, enough
   transactions would hold them all. With `at_top`, enough is the segment's highest count at this level. #}
SELECT siblings, count(*) AS prefixes
FROM (
    SELECT count(*) AS siblings
    FROM (
        SELECT
            itemsets.without_{{ k }} AS prefix_id,
            prefixes.count - {{ 'max(itemsets.count) OVER (PARTITION BY itemsets.segment_id)' if at_top else 'segments.min_count' }} AS spare,
            sum(prefixes.count - itemsets.count) OVER (
                PARTITION BY itemsets.without_{{ k }} ORDER BY itemsets.count DESC ROWS UNBOUNDED PRECEDING
            ) AS missing
        FROM {{ tables['level_' ~ k] }} AS itemsets
        JOIN {{ tables['level_' ~ (k - 1)] }} AS prefixes ON prefixes.id = itemsets.without_{{ k }}
        JOIN {{ tables.segments }} AS segments ON segments.segment_id = itemsets.segment_id
        {% if source.has_categories %}
        -- A category is never combined with its own items.
        JOIN {{ tables.codes }} AS codes ON codes.code = itemsets.item_{{ k }}
        WHERE NOT {{ engine.exists(tables.ancestors ~ ' AS ancestors', {'ancestor': 'codes.source_item'}) }}
        {% endif %}
    ) AS extensions
    WHERE missing <= spare
    GROUP BY prefix_id
) AS classes
GROUP BY siblings
