{# Reads items. Writes plain_items: each with the even number that it is mined as in the earlier order. In the later
   one it is the odd number after that. An item to `exclude` gets none. #}
{% from 'names/patterns.sql' import is_named %}
SELECT
    item, source_item,
    CASE WHEN {{ 'NOT ' ~ is_named(exclude, source, none) if exclude else 'TRUE' }}
        THEN 2 * CAST(row_number() OVER (ORDER BY {{ engine.byte_order('item') }} ASC) AS INTEGER)
    END AS number
FROM (SELECT DISTINCT item, source_item FROM {{ tables['items'] }} AS items WHERE is_item) AS items
