{# A `selection` of a `run`'s rules as users see them, if they pass the rest of the `question`. With no options,
   this is the view <run>_rules. `measures` are computed, and of those `shown` are returned. Some read the `source`.
   Of the rules of one itemset, the first in the `order` may be the only one wanted. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/items_of.sql' import decoded %}
{% from 'query/measures.sql' import formulas %}
{% from 'query/fisher.sql' import fisher, with_p %}
{% from 'query/improvement.sql' import improvements %}
{% from 'query/from_rows.sql' import from_rows %}
{% from 'query/significant.sql' import is_significant %}
WITH
{{ kept(run, selection) }},
{% if 'fisher_p' in measures %}
{{ fisher('kept') }}

{% endif %}
{% if 'improvement' in measures %}
{{ improvements(run, 'kept', selection.longest_lhs) }}

{% endif %}
{% if question.from_rows %}
targets AS {{ engine.shared() }}(SELECT DISTINCT itemset_id AS id FROM kept),
{{ from_rows(run, source, selection.longest, question) }}

{% endif %}
sides AS {{ engine.shared() }}(
    {{ decoded(run, 'id IN (SELECT lhs_id FROM kept UNION ALL SELECT rhs_id FROM kept)') | indent(4) }}
),
measured AS (
    SELECT
    {% if run.segmented %}
        segment,
    {% endif %}
        lhs,
        rhs,
    {% if run.labelled %}
        lhs_codes,
        rhs_codes,
    {% endif %}
    {% for measure in measures %}
        {{ formulas[measure] ~ ' AS ' if measure in formulas }}{{ measure | name }},
    {% endfor %}
    {# In a measure of the user's, / must not round down, as it does for PostgreSQL's integers. #}
    {% for count in ('n', 'count', 'lhs_count', 'rhs_count') %}
        {{ engine.real('rules.' ~ count) ~ ' AS ' if question.measure }}{{ count }},
    {% endfor %}
    {% for count in ('new_n', 'new_lhs_count', 'new_rhs_count') if selection.recounted %}
        {{ engine.real('rules.' ~ count) ~ ' AS ' if question.measure }}{{ count }},
    {% endfor %}
        itemset_id
    FROM (
        SELECT
            kept.*,
        {% if 'fisher_p' in measures %}
            coalesce(fisher.fisher_p, 1) AS fisher_p,
        {% endif %}
        {% if 'improvement' in measures %}
            improvements.improvement,
        {% endif %}
        {% for measure in question.from_rows %}
            from_rows.{{ measure | name }},
        {% endfor %}
        {% if run.labelled %}
            lhs.item_codes AS lhs_codes,
            rhs.item_codes AS rhs_codes,
        {% endif %}
            lhs.items AS lhs,
            rhs.items AS rhs
        FROM {{ engine.streamed('kept') if measures | reject('in', formulas) | reject('in', ('new_count', 'held')) | list and not selection.chosen else 'kept' }} AS kept
        JOIN sides AS lhs ON lhs.id = kept.lhs_id
        JOIN sides AS rhs ON rhs.id = kept.rhs_id
    {% if 'fisher_p' in measures %}
        {{ with_p('kept') }}
    {% endif %}
    {% if 'improvement' in measures %}
        JOIN improvements ON of_itemset = kept.itemset_id AND of_lhs = kept.lhs_id
    {% endif %}
    {% if question.from_rows %}
        JOIN from_rows ON from_rows.id = kept.itemset_id
    {% endif %}
    ) AS rules
),
{% for formula in question.measure %}
measured_{{ loop.index }} AS (
    SELECT *, (
{{ formula.sql }}
    ) AS {{ formula.name | lower | name }}
    FROM measured{{ '_%d' % loop.index0 if not loop.first }}
),
{% endfor %}
passed AS {{ engine.shared() if question.adjust }}(
    SELECT * FROM measured{{ '_%d' % question.measure | length if question.measure }}
    WHERE {{ 'improvement > 0' if question.non_redundant else 'TRUE' }}
    {% if question.where %}
        AND (
{{ question.where }}
        )
    {% endif %}
)
{% set first = 'segment, ' * run.segmented ~ 'lhs, rhs' %}
{% set last = ', lhs_codes, rhs_codes' * run.labelled %}
{% set answer %}
SELECT
    {{ first }}, {{ 'CAST(count AS BIGINT) AS ' if question.measure }}count
    {%- for measure in shown %}, {{ measure | lower | name ~ ' AS ' if measure != measure | lower }}{{ measure | name }}{% endfor %}
    {{- last }}{{ ', itemset_id' if question.one_per_itemset }}
FROM passed
{% if question.tests_significance %}
WHERE
{{ is_significant(question, 'fisher_p', 'passed') }}
{% endif %}
{% endset %}
{% if question.one_per_itemset %}
SELECT {{ first }}, count, {{ shown | map('name') | join(', ') }}{{ last }}
FROM (
    SELECT *, row_number() OVER (PARTITION BY itemset_id ORDER BY {{ order | join(', ') }}) AS place
    FROM (
{{ answer }}
    ) AS rules
) AS ranked
WHERE place = 1
{% else %}
{{ answer }}
{% endif %}
