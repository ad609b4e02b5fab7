{# Rewrites items with a name for each code: the commonest in `query`. Codes that would share a name
   keep their code beside it, so that they stay apart. #}
WITH named AS (
    SELECT code, label, row_number() OVER (
        PARTITION BY code ORDER BY count(*) DESC, {{ engine.byte_order('label') }} ASC
    ) AS place
    FROM (
        SELECT {{ engine.text(code | name) }} AS code, trim({{ engine.text(label | name) }}) AS label
        FROM (
{{ query }}
        ) AS source
    ) AS labels
    WHERE label <> ''
    GROUP BY code, label
),
shown AS (
    SELECT codes.code, coalesce(named.label, codes.code) AS label
    FROM (SELECT DISTINCT {{ engine.text('item') }} AS code FROM {{ tables['items'] }} AS items WHERE is_item) AS codes
    LEFT JOIN named ON named.code = codes.code AND named.place = 1
),
unique_labels AS (
    SELECT
        code,
        CASE WHEN count(*) OVER (PARTITION BY label) > 1 THEN label || ' (' || code || ')' ELSE label END AS label
    FROM shown
)
SELECT segment_id, unique_labels.label AS item, source_item, is_item, row_count, checksum
FROM {{ tables['items'] }} AS items
LEFT JOIN unique_labels ON unique_labels.code = {{ engine.text('items.item') }}
