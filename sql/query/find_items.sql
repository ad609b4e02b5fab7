{# The items that go by one of `names`, as shown or as in the source, with `more` of their columns. #}
SELECT *
FROM (
    SELECT {{ engine.text('item') }} AS shown, {{ engine.text('source_item') }} AS in_source{{ ', ' ~ more if more is defined }}
    FROM {{ tables['items'] }} AS items
) AS items
{% set names = names | map('literal') | join(', ') %}
WHERE shown IN ({{ names }}) OR in_source IN ({{ names }})
