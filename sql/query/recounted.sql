{# A rule's counts in other rows. They read recounted, which has the count of each itemset that occurs there, and of the empty ones. #}

{# The `rules`, with new_count, new_lhs_count, new_rhs_count and new_n. #}
{% macro with_new_counts(rules) -%}
(
    SELECT
        rules.*,
        coalesce(itemset.found, 0) AS new_count,
        coalesce(lhs.found, 0) AS new_lhs_count,
        coalesce(rhs.found, 0) AS new_rhs_count,
        coalesce(everything.found, 0) AS new_n
    FROM {{ rules }} AS rules
{% for part in ('itemset', 'lhs', 'rhs') %}
    LEFT JOIN (SELECT id, count AS found FROM recounted) AS {{ part }} ON {{ part }}.id = rules.{{ part }}_id
{% endfor %}
    LEFT JOIN (SELECT id, count AS found FROM recounted) AS everything ON everything.id = -rules.segment_id
)
{%- endmacro %}
