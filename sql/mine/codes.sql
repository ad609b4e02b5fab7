{# Reads items. Writes codes: a number for each item that may be frequent. From here on, all is integers.
   An item has a code of its own in each segment, so that segments never mix.
   With a `head`, that many of a segment's last codes each get a bit: head_start has bit 0, and so on. #}
{% set codes %}
SELECT
    CAST(row_number() OVER (
        ORDER BY items.segment_id ASC, {{ 'items.row_count ASC, ' if order == 'frequency' }}{{ engine.byte_order('items.item') }} ASC
    ) AS INTEGER) AS code,
    items.segment_id,
{% if source.by %}
    segments.segment,
{% endif %}
    items.row_count,
    items.source_item
FROM {{ tables['items'] }} AS items
JOIN {{ tables.segments }} AS segments ON segments.segment_id = items.segment_id
WHERE items.is_item
    AND items.row_count >= segments.min_count
{% if exclude %}
    {# A script knows only what was typed, and leaves it to the column to say what equals that. #}
    AND {{ 'items.source_item' if source.ignores is none else engine.spelling('items.source_item') }} NOT IN ({{ exclude | map('literal') | join(', ') }})
{% endif %}
{% endset %}
{% if head %}
SELECT *, CASE WHEN code >= head_start THEN {{ engine.bit('code - head_start') }} ELSE 0 END AS bit
FROM (
    SELECT *, max(code) OVER (PARTITION BY segment_id) - {{ head - 1 }} AS head_start
    FROM (
{{ codes }}
    ) AS codes
) AS codes
{% else %}
{{ codes }}
{% endif %}
