{# The answer of `why`, a row a segment. Items come from the run's tables, so that they keep their type. #}
{% from 'macros.sql' import values %}
{% macro named(column) -%}
    (
        SELECT {{ engine.item_list('item') }}
        FROM (SELECT DISTINCT item FROM {{ tables['items'] }} AS items WHERE {{ engine.text('item') }} IN ({{ column | map('literal') | join(', ') }})) AS items
    )
{%- endmacro %}
{% for answer in answers %}
SELECT
    {{ 'segment, ' if segmented }}{{ named(items) }} AS items,
    {{ answer.verdict | literal }} AS verdict,
    CAST({{ answer.count | literal }} AS BIGINT) AS count,
    min_count,
    {{ named(answer.subset) if answer.subset else 'CASE WHEN FALSE THEN %s END' % named(items) }} AS subset,
    {{ answer.explanation | literal }} AS explanation
FROM {{ tables.segments }} AS segments
WHERE segment_id = {{ answer.segment_id }}
{{ 'UNION ALL' if not loop.last }}
{% endfor %}
