{# Writes segments: how many transactions of the `source` each of a `run`'s has, or any one `segment_id`. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'recount/matching.sql' import to_segments %}
{% set segment = 'segment, ' if source.by else '' %}
SELECT segments.segment_id, CAST(sum(sizes.n) AS BIGINT) AS n
FROM (
    SELECT {{ segment }}count(*) AS n
    FROM (SELECT DISTINCT {{ segment }}{{ listed('tid', source.tid | length) }} FROM (
{{ rows(source) }}
    ) AS source) AS transactions
    {{ 'GROUP BY segment' if source.by }}
) AS sizes
{{ to_segments(run, source, 'sizes', segment_id) }}
GROUP BY segments.segment_id
