{# Reads targets (id). Defines from_rows: each of those itemsets of a `run`, of at most `longest` items, with the
   `value` and `distinct` that a `question` asks of its transactions in the `source`. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'query/supporting.sql' import numbered, supporting %}
{% macro from_rows(run, source, longest, question) %}
{% set keys = ['segment_id'] + listed('tid', source.tid | length).split(', ') %}
lines AS {{ engine.shared() }}(
    SELECT segments.segment_id AS {{ keys | join(', source.') }}, items.code{{ ', source.value' if question.value }}{{ ', source.owner' if question.distinct }}
    FROM (
{{ rows(source, question.value, {'owner': question.distinct} if question.distinct else {}) }}
    ) AS source
    JOIN {{ run.tables.segments }} AS segments ON {{ engine.same('segments.segment', 'source.segment') if source.by else 'TRUE' }}
    LEFT JOIN {{ run.tables['items'] }} AS items ON items.segment_id = segments.segment_id AND items.source_item = source.item
),
baskets AS {{ engine.shared() }}({{ numbered('lines', keys) }}),
contents AS {{ engine.shared() }}(
    SELECT basket, code{{ ', coalesce(sum(%s), 0) AS value' % engine.real('value') if question.value }}
    FROM lines JOIN baskets USING ({{ keys | join(', ') }})
    WHERE code IS NOT NULL
    GROUP BY basket, code
),
{{ supporting(run, 'contents', longest) }},
{% if question.value %}
held AS (
    SELECT supporting.id, basket, codes
    FROM {{ engine.streamed('supporting') }} AS supporting
    JOIN {{ run.tables.itemsets }} AS itemsets ON itemsets.id = supporting.id
    {{ engine.fence() }}
),
worth AS (
    -- Naming both sides keeps the optimizer from first grouping the larger one, whose rows all differ.
    SELECT held.id, sum(value + 0 * held.id) AS value
    FROM {{ engine.streamed(engine.unnest('held', code='codes')) }} AS held
    JOIN contents ON contents.basket = held.basket AND contents.code = held.code
    GROUP BY held.id
),
{% endif %}
{% if question.distinct %}
owners AS {{ engine.shared() }}(
    SELECT DISTINCT basket, owner FROM lines JOIN baskets USING ({{ keys | join(', ') }}) WHERE NOT {{ engine.is_blank('owner') }}
),
owned AS (
    SELECT id, count(DISTINCT owner) AS owners
    FROM {{ engine.streamed('supporting') }} AS supporting
    JOIN owners ON owners.basket = supporting.basket
    GROUP BY id
),
{% endif %}
from_rows AS (
    SELECT targets.id AS id{{ ', worth.value' if question.value }}{{ ', coalesce(owners, 0) AS ' ~ 'distinct' | name if question.distinct }}
    FROM targets
{% if question.value %}
    JOIN worth ON worth.id = targets.id
{% endif %}
{% if question.distinct %}
    LEFT JOIN owned ON owned.id = targets.id
{% endif %}
),
{% endmacro %}
