{# Each segment of the `source`, with the id of the `run`'s that it is, if any. #}
{% from 'mine/source.sql' import rows %}
{% from 'recount/matching.sql' import to_segments %}
SELECT {{ engine.text('found.segment') }} AS name, segments.segment_id
FROM (SELECT DISTINCT segment FROM (
{{ rows(source) }}
) AS source) AS found
LEFT {{ to_segments(run, source, 'found', none) }}
ORDER BY 1 ASC
