{# Reads the source and codes. Writes baskets: a row a transaction, with each of its codes once.
   Numbering takes one thread. Where repeats are removed afterwards, storing the lists lets all threads do that. #}
{% from 'macros.sql' import numbered %}
{% set neighbours = 'segment_id' if source.by else none %}
{% set distinct_codes = engine.without_repeats('codes') %}
WITH gathered AS {{ engine.shared() if distinct_codes != 'codes' }}(
    SELECT {{ engine.row_id(neighbours) }} AS basket, codes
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
    ) AS lists
)
SELECT basket, {{ distinct_codes }} AS codes FROM gathered
