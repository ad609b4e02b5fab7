{# The stored items that go by one of `names`, as shown or as in the source. #}
SELECT *
FROM (
    SELECT segment_id, {{ engine.text('item') }} AS shown, {{ engine.text('source_item') }} AS in_source, code
    FROM {{ tables['items'] }} AS items
) AS items
{% set names = names | map('literal') | join(', ') %}
WHERE shown IN ({{ names }}) OR in_source IN ({{ names }})
