{# Reads the source and codes. Writes baskets: a row a transaction, with each of its codes once. #}
{% from 'macros.sql' import numbered %}
{% set neighbours = 'segment_id' if source.by else none %}
SELECT
    {{ engine.row_id(neighbours) }} AS basket,
    {{ engine.without_repeats('codes') }} AS codes
FROM (
    SELECT {{ 'codes.segment_id, ' if source.by }}{{ engine.gather('codes.code') }} AS codes
    FROM (
{{ rows }}
    ) AS source
    JOIN {{ tables.codes }} AS codes ON codes.source_item = source.item
    {% if source.by %}
        AND {{ engine.same('codes.segment', 'source.segment') }}
    {% endif %}
    GROUP BY {{ 'codes.segment_id, ' if source.by }}{{ numbered('source.tid', source.tid | length) }}
    {{ engine.grouped_by(neighbours) if neighbours }}
) AS gathered
