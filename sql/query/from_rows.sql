{# Reads targets (id). Defines from_rows: each of those itemsets of a `run`, of at most `longest` items, with the
   `value` and `distinct` that a `question` asks of its transactions in the `source`. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'query/supporting.sql' import supporting %}
{% macro from_rows(run, source, longest, question) %}
{{ supporting(run, source, longest, question.value) }}

{% if question.distinct %}
owners AS {{ engine.shared() }}(
    SELECT DISTINCT segments.segment_id, {{ listed('tid', source.tid | length) }}, value AS owner
    FROM (
{{ rows(source, question.distinct | name) }}
    ) AS source
    JOIN {{ run.tables.segments }} AS segments ON {{ engine.same('segments.segment', 'source.segment') if source.by else 'TRUE' }}
    WHERE NOT {{ engine.is_blank('value') }}
),
owned AS (
    SELECT supporting.id, count(DISTINCT owner) AS owners
    FROM {{ engine.streamed('supporting') }} AS supporting
    JOIN {{ run.tables.itemsets }} AS itemsets ON itemsets.id = supporting.id
    JOIN owners ON owners.segment_id = itemsets.segment_id
        {%- for j in range(1, source.tid | length + 1) %} AND owners.tid_{{ j }} = supporting.tid_{{ j }}{% endfor +%}
    WHERE supporting.id IN (SELECT id FROM targets)
    GROUP BY supporting.id
),
{% endif %}
from_rows AS (
    SELECT targets.id{{ ', worth.value' if question.value }}{{ ', coalesce(owners, 0) AS ' ~ 'distinct' | name if question.distinct }}
    FROM targets
{% if question.value %}
    JOIN (SELECT id, sum(value) AS value FROM supporting GROUP BY id) AS worth ON worth.id = targets.id
{% endif %}
{% if question.distinct %}
    LEFT JOIN owned ON owned.id = targets.id
{% endif %}
),
{% endmacro %}
