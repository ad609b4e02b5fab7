{# A `selection` of a `run`'s rules as users see them, if they pass the rest of the `question`. With no options,
   this is the view <run>_rules. `measures` are computed, and of those `shown` are returned. A value reads `source`. #}
{% from 'query/kept.sql' import kept %}
{% from 'query/items_of.sql' import decoded %}
{% from 'query/measures.sql' import formulas %}
{% from 'query/fisher.sql' import fisher %}
{% from 'query/improvement.sql' import improvements %}
{% from 'query/supporting.sql' import supporting %}
WITH
{{ kept(run, selection) }},
{% if 'fisher_p' in measures %}
{{ fisher() }}

{% endif %}
{% if 'improvement' in measures %}
{{ improvements(run, 'kept', selection.longest_lhs) }}

{% endif %}
{% if 'value' in measures %}
targets AS {{ engine.shared() }}(SELECT DISTINCT itemset_id AS id FROM kept),
{{ supporting(run, source, selection.longest, question.value) }}

worth AS (SELECT id, sum(value) AS value FROM supporting GROUP BY id),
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
        {{ formulas[measure] ~ ' AS ' if measure in formulas }}{{ measure }},
    {% endfor %}
        count
    FROM (
        SELECT
            kept.*,
        {% if 'fisher_p' in measures %}
            coalesce(fisher.fisher_p, 1) AS fisher_p,
        {% endif %}
        {% if 'improvement' in measures %}
            improvements.improvement,
        {% endif %}
        {% if 'value' in measures %}
            worth.value,
        {% endif %}
        {% if run.labelled %}
            lhs.item_codes AS lhs_codes,
            rhs.item_codes AS rhs_codes,
        {% endif %}
            lhs.items AS lhs,
            rhs.items AS rhs
        FROM {{ engine.streamed('kept') if measures | reject('in', formulas) | list else 'kept' }} AS kept
        JOIN sides AS lhs ON lhs.id = kept.lhs_id
        JOIN sides AS rhs ON rhs.id = kept.rhs_id
    {% if 'fisher_p' in measures %}
        LEFT JOIN fisher ON fisher.count = kept.count AND fisher.n = kept.n
            AND fisher.lhs_count = kept.lhs_count AND fisher.rhs_count = kept.rhs_count
    {% endif %}
    {% if 'improvement' in measures %}
        JOIN improvements ON improvements.itemset_id = kept.itemset_id AND improvements.lhs_id = kept.lhs_id
    {% endif %}
    {% if 'value' in measures %}
        JOIN worth ON worth.id = kept.itemset_id
    {% endif %}
    ) AS rules
),
passed AS {{ engine.shared() if question.adjust }}(
    SELECT * FROM measured
    WHERE {{ 'improvement > 0' if question.non_redundant else 'TRUE' }}
    {% if question.where %}
        AND (
{{ question.where }}
        )
    {% endif %}
)
SELECT {{ 'segment, ' if run.segmented }}lhs, rhs, count, {{ shown | join(', ') }}{{ ', lhs_codes, rhs_codes' if run.labelled }}
{# The slack lets a p that equals alpha pass, although both are rounded. #}
{% set alpha = engine.real((question.alpha * (1 + 1e-9)) | string | literal) %}
{% if not question.tests_significance %}
FROM passed
{% elif question.adjust == 'bh' %}
-- Benjamini-Hochberg: all rules up to the last whose p is within its rank's share of alpha.
FROM passed
WHERE fisher_p <= (
    SELECT max(fisher_p)
    FROM (SELECT fisher_p, row_number() OVER (ORDER BY fisher_p ASC) AS place FROM passed WHERE fisher_p <= {{ alpha }}) AS ranked
    WHERE fisher_p * (SELECT count(*) FROM passed) <= {{ alpha }} * place
)
{% elif question.adjust == 'bonferroni' %}
FROM passed
WHERE fisher_p * (SELECT count(*) FROM passed) <= {{ alpha }}
{% else %}
FROM passed
WHERE fisher_p <= {{ alpha }}
{% endif %}
