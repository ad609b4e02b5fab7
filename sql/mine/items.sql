{# Reads the source and segments. Writes items: each distinct value with its number of rows, which is at
   least its count. The checksum lets a later question notice that the source has changed. #}
{% from 'mine/source.sql' import rows %}
{% from 'macros.sql' import listed %}
{% set tids = listed('tid', source.tid | length).split(', ') %}
SELECT
    segments.segment_id,
    counted.item,
    counted.item AS source_item,
    NOT {{ engine.is_blank('counted.item') }} AS is_item,
    counted.row_count,
    counted.checksum
FROM (
    SELECT
        {{ 'segment, ' if source.by }}item,
        CAST(count(*) AS BIGINT) AS row_count,
        CAST(sum({{ engine.checksum(tids, source.checksums_as_printed) }}) AS BIGINT) AS checksum
    FROM (
{{ rows(source) }}
    ) AS source
    GROUP BY {{ 'segment, ' if source.by }}item
) AS counted
JOIN {{ tables.segments }} AS segments ON {{ engine.same('segments.segment', 'counted.segment') if source.by else 'TRUE' }}
