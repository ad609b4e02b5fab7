{# Reads targets (id). Defines supporting: each transaction of `source` with every target itemset that it contains,
   and the sum of any `value` over that itemset's items. It walks the itemsets, of at most `longest` items, as a
   prefix tree, so a transaction meets only those whose prefix it is known to contain.
   Rows that are not the run's own give each item as its identity among the `identified` items. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% macro supporting(run, source, longest, value=none, identified=none) %}
{% set tids = source.tid | length %}
contents AS {{ engine.shared() }}(
    SELECT {{ listed('tid', tids) }}, items.code, {{ 'coalesce(sum(%s), 0)' % engine.real('value') if value else 0 }} AS value
    FROM (
{{ rows(source, value) }}
    ) AS source
    {% if identified %}
    JOIN ({{ identified }}) AS items ON items.identity = source.item
    {% else %}
    JOIN {{ run.tables['items'] }} AS items ON items.source_item = source.item
    {% endif %}
    {% if source.by %}
    JOIN {{ run.tables.segments }} AS segments
        ON segments.segment_id = items.segment_id AND {{ engine.same('segments.segment', 'source.segment') }}
    {% endif %}
    WHERE items.code IS NOT NULL
    GROUP BY {{ listed('tid', tids) }}, items.code
),
{% for k in range(longest, 0, -1) %}
branches_{{ k }} AS {{ engine.shared() }}(
    SELECT id, prefix_id, last_item
    FROM {{ run.tables.itemsets }} AS itemsets
    WHERE length = {{ k }}
        AND id IN (SELECT id FROM targets{{ ' UNION ALL SELECT prefix_id FROM branches_%d' % (k + 1) if not loop.first }})
),
{% endfor %}
supporting_1 AS {{ engine.shared() }}(
    SELECT {{ listed('tid', tids) }}, branches.id, value FROM contents JOIN branches_1 AS branches ON branches.id = contents.code
),
{% for k in range(2, longest + 1) %}
sought_{{ k }} AS (
    SELECT {{ listed('supporting.tid', tids) }}, branches.id, branches.last_item, supporting.value
    FROM {{ engine.streamed('supporting_%d' % (k - 1)) }} AS supporting
    JOIN branches_{{ k }} AS branches ON branches.prefix_id = supporting.id
),
supporting_{{ k }} AS {{ engine.shared() }}(
    SELECT {{ listed('sought.tid', tids) }}, sought.id, sought.value + contents.value AS value
    FROM {{ engine.streamed('sought_%d' % k) }} AS sought
    JOIN contents ON contents.code = sought.last_item
        {%- for j in range(1, tids + 1) %} AND contents.tid_{{ j }} = sought.tid_{{ j }}{% endfor %}

),
{% endfor %}
supporting AS (
{% for k in range(1, longest + 1) %}
    SELECT * FROM supporting_{{ k }}{{ ' UNION ALL' if not loop.last }}
{% endfor %}
),
{% endmacro %}
