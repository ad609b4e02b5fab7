{# Defines kept: the rules of a `run` that a RuleSelection selects. They come from the stored rules if those
   include them all. Otherwise they grow from the itemsets, and none is grown that could not have the wanted items. #}
{% from 'macros.sql' import at_least %}
{% from 'query/items_of.sql' import contains %}
{% from 'query/measures.sql' import formulas %}

{% macro _grown(run, selection, r) %}
{% set itemsets = run.tables.itemsets %}
{% set start %}
    {{- contains(itemsets, 'itemsets', selection.lhs | list + selection.rhs | list) }}
    {%- if selection.segment_id %} AND segment_id = {{ selection.segment_id }}{% endif %}
    {%- if selection.min_support %} AND EXISTS (
        SELECT 1 FROM {{ run.tables.segments }} AS segments
        WHERE segments.segment_id = itemsets.segment_id AND {{ at_least('itemsets.count', 'segments.n', selection.min_support) }}
    ){% endif %}
{%- endset %}
{% set keep %}
    {{- contains(itemsets, 'lhs', selection.lhs) }}
    {%- for item in selection.rhs if item | length == 1 %} AND (moves.code <= {{ item[0] }} OR {{ contains(itemsets, 'rhs', [item]) }}){% endfor %}
{%- endset %}
{% with
    tables={'itemsets': itemsets, 'rules_%d' % (r - 1): 'grown_%d' % (r - 1)},
    confidence=selection.confidence, longest=selection.longest, start=start, keep=keep, r=r, limit=none
%}{% include 'mine/rules.sql' %}{% endwith %}
{% endmacro %}

{% macro kept(run, selection) %}
{% for r in range(1, selection.rhs_depth + 1) %}
grown_{{ r }} AS {{ engine.shared() }}(
    {{ _grown(run, selection, r) | indent(4) }}
),
{% endfor %}
{{ 'selected' if selection.first else 'kept' }} AS (
    SELECT rules.*, segments.n{{ ', segments.segment' if run.segmented }}
    FROM {% if selection.rhs_depth %}(
    {% for r in range(1, selection.rhs_depth + 1) %}
        SELECT * FROM grown_{{ r }}{{ ' UNION ALL' if not loop.last }}
    {% endfor %}
    ){% else %}{{ run.tables.rules }}{% endif %} AS rules
    JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = rules.segment_id
    WHERE {{ at_least('count', 'lhs_count', selection.confidence) }}
    {% if selection.min_support %}
        AND {{ at_least('count', 'n', selection.min_support) }}
    {% endif %}
    {% if selection.min_lift %}
        AND {{ at_least(engine.wide('count * n'), engine.wide('lhs_count * rhs_count'), selection.min_lift) }}
    {% endif %}
    {% if selection.segment_id %}
        AND rules.segment_id = {{ selection.segment_id }}
    {% endif %}
    {% for side in ('lhs', 'rhs') %}
    {% if selection[side] %}
        AND {{ side }}_id IN (SELECT id FROM {{ run.tables.itemsets }} AS itemsets WHERE {{ contains(run.tables.itemsets, 'itemsets', selection[side]) }})
    {% endif %}
    {% if selection.lengths['max_' ~ side] %}
        AND {{ side }}_length <= {{ selection.lengths['max_' ~ side] }}
    {% endif %}
    {% endfor %}
)
{%- if selection.first %}{% set measure, rows = selection.first %}{% set formula = formulas.get(measure, measure) %},
kept AS {{ engine.shared() }}(
    SELECT * FROM selected
    WHERE {{ formula }} >= (SELECT min(measure) FROM (SELECT {{ formula }} AS measure FROM selected ORDER BY 1 DESC LIMIT {{ rows }}) AS best)
)
{%- endif %}
{%- endmacro %}
