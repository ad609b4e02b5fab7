{# Defines kept: the rules of a `run` that a RuleSelection selects. They come from the stored rules if those
   include them all. Otherwise they grow from the itemsets, and none is grown that could not have the wanted items. #}
{% from 'macros.sql' import at_least, values %}
{% from 'mine/sides.sql' import has_each, has_none, has_sides %}
{% from 'query/alike.sql' import alike %}
{% from 'query/measures.sql' import formulas %}
{% from 'query/recounted.sql' import with_new_counts %}

{% macro _grown(run, selection, r) %}
{% set itemsets = run.tables.itemsets %}
{% set start %}
    {{- has_each(run.tables, 'itemsets', selection.sides.sets) }}
    {%- if selection.excluded %} AND {{ has_none(run.tables, 'itemsets', selection.excluded) }}{% endif %}
    {%- if selection.chosen %} AND id IN ({{ selection.chosen | map('first') | join(', ') }}){% endif %}
    {%- if selection.segment_id %} AND segment_id = {{ selection.segment_id }}{% endif %}
    {%- if selection.min_support %} AND id IN (
        SELECT id FROM {{ itemsets }} AS counted JOIN {{ run.tables.segments }} AS segments USING (segment_id)
        WHERE {{ at_least('count', 'n', selection.min_support) }}
    ){% endif %}
{%- endset %}
{% with
    tables={'itemsets': itemsets, 'rules_%d' % (r - 1): 'grown_%d' % (r - 1)},
    confidence=selection.confidence, longest=selection.longest, start=start, sides=selection.sides, r=r,
    is_last=r == selection.rhs_limit, limit=none
%}{% include 'mine/rules.sql' %}{% endwith %}
{% endmacro %}

{% macro kept(run, selection) %}
{% for r in range(1, selection.rhs_depth + 1) %}
grown_{{ r }} AS {{ engine.shared() }}(
    {{ _grown(run, selection, r) | indent(4) }}
),
{% endfor %}
{% set every_rule %}
    {%- if selection.rhs_depth -%}
    ({% for r in range(1, selection.rhs_depth + 1) %}{{ ' UNION ALL ' if r > 1 }}SELECT * FROM grown_{{ r }}{% endfor %})
    {%- else %}{{ run.tables.rules }}{% endif -%}
{% endset %}
{% if selection.across %}
{{ alike(run, every_rule, selection.across) }}
{% endif %}
{% if selection.recounted %}
recounted AS {{ engine.shared() }}(
{{ selection.recounted }}
),
{% endif %}
{{ 'selected' if selection.first else 'kept' }} AS (
    SELECT rules.*, segments.n{{ ', segments.segment' if run.segmented }}
    {% if selection.recounted %}
        , CAST(new_count > 0 AND {{ at_least('new_count', 'new_lhs_count', selection.confidence) }} AS BOOLEAN) AS held
    {% endif %}
    {% set rules = with_new_counts(every_rule) if selection.recounted else every_rule %}
    {% if selection.chosen %}
    FROM (
        SELECT rules.*, rank, stands_for
        FROM {{ rules }} AS rules
        JOIN {{ values('chosen', ['itemset_id', 'lhs_id', 'rank', 'stands_for'], selection.chosen) }}
            ON chosen.itemset_id = rules.itemset_id AND chosen.lhs_id = rules.lhs_id
    ) AS rules
    {% else %}
    FROM {{ rules }} AS rules
    {% endif %}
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
    {% if selection.sides %}
        AND {{ has_sides(run.tables, selection.sides) | indent(4) }}
    {% endif %}
    {% if selection.excluded %}
        AND rules.itemset_id IN (SELECT id FROM {{ run.tables.itemsets }} AS itemsets WHERE {{ has_none(run.tables, 'itemsets', selection.excluded) }})
    {% endif %}
    {% if selection.across %}
        AND NOT {{ engine.exists('alike', {'alike.lhs_id': 'rules.lhs_id', 'alike.rhs_id': 'rules.rhs_id'}) }}
    {% endif %}
    {% for side in ('lhs', 'rhs') %}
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
