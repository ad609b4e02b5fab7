{# Reads contents. Writes ranked: a `selection` of a `run`'s rules, the best by `sort` first. One integer ranks them all, so choosing
   among them is a min(). A rule is left out if no basket has the first item of its lhs, or none the last. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/items_of.sql' import decoded %}
{% from 'query/measures.sql' import formulas %}
WITH
{{ kept(run, selection) }},
sides AS (
{% set codes = '(SELECT code FROM %s AS contents)' % tables.contents %}
    {{ decoded(run, 'id IN (SELECT lhs_id FROM kept) AND last_item IN %s AND %s IN %s' % (codes, engine.element('codes', 1), codes)) | indent(4) }}
)
SELECT *, row_number() OVER (
    ORDER BY {{ sort }} DESC, confidence DESC, lift DESC, count DESC, lhs_length ASC, {{ engine.byte_order('item') }} ASC, lhs ASC, segment_id ASC
) AS place
FROM (
    SELECT
        kept.segment_id AS segment_id, lhs_id, rhs_id, lhs_length, count, items.item, sides.items AS lhs,
    {% if run.labelled %}
        items.source_item AS code, sides.item_codes AS lhs_codes,
    {% endif %}
    {% for measure in ('support', 'confidence', 'lift') %}
        {{ formulas[measure] }} AS {{ measure }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM kept
    JOIN {{ run.tables['items'] }} AS items ON items.code = kept.rhs_id
    JOIN sides ON sides.id = kept.lhs_id
) AS rules
