{# Writes baskets: a number for each transaction of the `source` in each segment of a `run` that it may be of, or in
   any one `segment_id`. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'query/supporting.sql' import numbered %}
{% from 'recount/matching.sql' import to_segments %}
{% set tids = listed('tid', source.tid | length) %}
WITH lines AS (
    SELECT segments.segment_id, {{ tids }}
    FROM (
{{ rows(source) }}
    ) AS source
    {{ to_segments(run, source, 'source', segment_id) }}
)
{{ numbered('lines', ['segment_id'] + tids.split(', ')) }}
