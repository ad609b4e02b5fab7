{# The transactions that hold all of `wanted` (identities among the `run`'s `items`), with everything in them.
   They come from `source`, in any one `segment_id`, under the `tid_names`. #}
{% from 'mine/source.sql' import rows %}
{% from 'macros.sql' import columns_of, listed %}
{% set key = listed('tid', source.tid | length) %}
WITH lines AS (
    SELECT DISTINCT segments.segment_id, {{ listed('source.tid', source.tid | length) }}, source.item
    FROM (
{{ rows(source) }}
    ) AS source
    JOIN {{ run.tables.segments }} AS segments ON {{ engine.same('segments.segment', 'source.segment') if source.by else 'TRUE' }}
    WHERE source.item IN (
        SELECT source_item FROM ({{ items }}) AS items WHERE identity IN ({{ wanted | map('literal') | join(', ') }})
    )
    {% if segment_id %}
        AND segments.segment_id = {{ segment_id }}
    {% endif %}
),
holders AS (
    SELECT segment_id, {{ key }} FROM lines GROUP BY segment_id, {{ key }} HAVING count(*) = {{ wanted | length }}
)
SELECT
{% if source.by %}
    segment,
{% endif %}
{% for name in tid_names %}
    tid_{{ loop.index }} AS {{ name | name }},
{% endfor %}
    {{ engine.item_list('item') }} AS items{{ ', %s AS item_codes' % engine.list_by_item('source_item', 'item') if run.labelled }}
FROM (
    SELECT DISTINCT {{ 'segments.segment AS segment, ' if source.by }}{{ columns_of('source', key) }}, items.item AS item, items.source_item
    FROM (
{{ rows(source) }}
    ) AS source
    JOIN {{ run.tables.segments }} AS segments ON {{ engine.same('segments.segment', 'source.segment') if source.by else 'TRUE' }}
    JOIN holders ON holders.segment_id = segments.segment_id
        {%- for j in range(1, source.tid | length + 1) %} AND holders.tid_{{ j }} = source.tid_{{ j }}{% endfor %}

    JOIN {{ run.tables['items'] }} AS items ON items.segment_id = segments.segment_id AND items.source_item = source.item
) AS contents
GROUP BY {{ 'segment, ' if source.by }}{{ key }}
