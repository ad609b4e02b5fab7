{# Level k's figures, and the number of rows that joining it with itself will give, and whether any of those needs counting. #}
{% from 'macros.sql' import pairs_within %}
SELECT
{% if k == 1 %}
    (SELECT CAST(count(*) AS BIGINT) FROM {{ tables['items'] }} AS items WHERE is_item) AS candidates,
{% elif k > 2 and 'candidates_%d' % k not in tables %}
    frequent AS candidates,
{% elif k > 2 or counting.pairs == 'covers' %}
    (SELECT CAST(count(*) AS BIGINT) FROM {{ tables['candidates_' ~ k] }} AS candidates) AS candidates,
{% else %}
    -- Every pair is a candidate, unless it is an item with its own category.
    (SELECT CAST({{ pairs_within('n') }} AS BIGINT) FROM (SELECT count(*) AS n FROM {{ tables.level_1 }} AS items GROUP BY segment_id) AS items)
    {% if source.has_categories %}
    - (SELECT count(*) FROM {{ tables.ancestor_pairs }} AS related)
    {% endif %}
        AS candidates,
{% endif %}
    frequent,
    next_joined,
    next_is_counted
FROM (
    SELECT
        CAST(coalesce(sum(siblings), 0) AS BIGINT) AS frequent,
        CAST({{ pairs_within('siblings') }} AS BIGINT) AS next_joined,
        coalesce(max(generators), 0) > 1 AS next_is_counted
    FROM (
        SELECT count(*) AS siblings, count(*) FILTER (WHERE generator) AS generators
        FROM {{ tables['level_' ~ k] }} AS itemsets
        GROUP BY without_{{ k }}
    ) AS prefixes
) AS totals
