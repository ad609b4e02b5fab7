{# Reads the source and codes. Writes baskets: a row a transaction, with its codes in ascending order.
   With a `head`, its items are the bits of a mask, and `codes` has only the tail. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% set segment = ('head_start' if head else 'segment_id') if source.by else none %}
{% set tids = listed('source.tid', source.tid | length) %}
{% set in_tail = 'codes.bit = 0' if head else none %}
WITH lists AS (
    SELECT
    {% if segment %}
        codes.{{ segment }},
    {% endif %}
    {% if head %}
        {{ engine.bit_or_agg('codes.bit') }} AS mask,
    {% endif %}
        {% block gather scoped %}{{ engine.gather('codes.code', in_tail) }}{% endblock %} AS codes
    FROM (
{{ rows(source) }}
    ) AS source
    JOIN {{ tables.codes }} AS codes ON codes.source_item = source.item
    {% if source.by %}
        AND {{ engine.same('codes.segment', 'source.segment') }}
    {% endif %}
    GROUP BY {{ 'codes.%s, ' % segment if segment }}{% block transaction scoped %}{{ engine.hash([tids]) if source.hashes_tids else tids }}{% endblock +%}
)
{% block numbered scoped %}
SELECT * FROM {{ engine.numbered('lists', 'basket', by=segment) }} AS baskets
{% endblock %}
