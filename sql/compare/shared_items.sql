{# Defines items_a and items_b, each with a `key` that is equal for one item on both sides, and shared_items:
   a row a key, with how it is shown, where it occurs, and whether both runs could have counted it.
   Unless a `pair` has the same type, the other side's items are matched to those of its looser side.
   coded_a and coded_b have those rows by the codes of each side. #}
{% macro shared_items(pair) -%}
{% set sides, looser, matched, same_type, labelled = pair %}
{% for side in sides %}
items_{{ side.name }} AS {{ engine.shared() }}(
    {% if side.name == looser.name %}
    SELECT *, identity AS key FROM ({{ side.items.sql }}) AS items
    {% elif same_type %}
    SELECT own.*, coalesce(other.identity, own.identity) AS key
    FROM ({{ side.items.sql }}) AS own
    LEFT JOIN ({{ looser.items.sql }}) AS other ON other.source_item = own.source_item
    {% else %}
    SELECT *, coalesce(sqlminer_item, identity) AS key FROM (
{{ matched }}
    ) AS items
    {% endif %}
),
{% endfor %}
both_sides AS (
{% for side in sides %}
    {% set tables, other = side.run.tables, sides[1 - loop.index0].run.tables %}
    SELECT
        key,
        '{{ side.name }}' AS side,
        {{ 'source_item' if same_type else 'identity' }} AS value,
        {{ engine.spelling('item') }} AS label,
        {{ engine.spelling('item') }} <> {{ engine.spelling('source_item') }} AS is_labelled,
        -- Several items here are one on the other side.
        count(*) OVER (PARTITION BY key) > 1
        {% if side.uncounted %}
        OR identity IN ({{ side.uncounted | sort | map('literal') | join(', ') }})
        {% endif %}
        {% if 'lineage' in tables %}
        -- A category that the other run's hierarchy lacks.
        OR categories.mined_as IS NOT NULL
        {% endif %}
            AS uncounted
    FROM items_{{ side.name }} AS items
    {% if 'lineage' in tables %}
    LEFT JOIN (
        SELECT DISTINCT mined_as FROM {{ tables.lineage }} AS lineage WHERE item <> mined_as
        {% if 'lineage' in other %}
        EXCEPT SELECT mined_as FROM {{ other.lineage }} AS lineage
        {% endif %}
    ) AS categories ON categories.mined_as = items.identity
    {% endif %}
    {{ 'UNION ALL' if loop.first }}
{% endfor %}
),
shared_items AS {{ engine.shared() }}(
    SELECT
        key, value, in_a, in_b, either_uncounted AS uncounted,
        row_number() OVER (ORDER BY {{ engine.byte_order('key') }} ASC) AS number,
    {% if labelled %}
        -- The two runs may have given one label to different items.
        CASE WHEN count(*) OVER (PARTITION BY label) > 1 THEN label || ' (' || key || ')' ELSE label END AS item
    {% else %}
        value AS item
    {% endif %}
    FROM (
        SELECT
            *,
            bool_or(side = 'a') OVER (PARTITION BY key) AS in_a,
            bool_or(side = 'b') OVER (PARTITION BY key) AS in_b,
            bool_or(uncounted) OVER (PARTITION BY key) AS either_uncounted,
            row_number() OVER (PARTITION BY key ORDER BY is_labelled DESC, side ASC, label ASC) AS place
        FROM both_sides
    ) AS ranked
    WHERE place = 1
),
{% for s in 'ab' %}
coded_{{ s }} AS (SELECT code, shared_items.* FROM shared_items JOIN items_{{ s }} ON shared_items.key = items_{{ s }}.key){{ ',' if loop.first }}
{% endfor %}
{% endmacro %}
