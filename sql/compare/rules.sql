{# The rules of either side of a `pair`, with their figures on both, if they pass the `question`. `sets` has the rows of
   sets.sql for each side. Only the `first` so many may be wanted, and their ties; or if not `named`, just a row for each. #}
{% from 'compare/shared_items.sql' import shared_items %}
{% from 'macros.sql' import share %}
{% from 'query/fisher.sql' import fisher, with_p %}
{% from 'query/significant.sql' import is_significant %}
{% set a, b = pair.sides %}
{% macro support(side) %}{{ share('coalesce(count_%s, %d)' % (side.name, side.segment.min_count - 1), side.segment.transactions) }}{% endmacro %}
{% macro confidence(s) %}{{ share('count_' ~ s, 'nullif(lhs_count_%s, 0)' % s) }}{% endmacro %}
WITH
{% for side, other in ((a, b), (b, a)) %}
{% set s, o = side.name, other.name %}
rules_{{ s }} AS {{ engine.shared() }}(
{{ side.run.render('query/kept_ids', selection=side.selection) }}
),
sets_{{ s }} AS {{ engine.shared() }}(
    SELECT
        own.id AS id, twin, own.count AS count_{{ s }}, nullif(other_count, -1) AS count_{{ o }}, 'frequent' AS status_{{ s }},
        CASE WHEN twin > 0 THEN 'frequent' WHEN occurs = 1 THEN 'not frequent' ELSE 'never' END AS status_{{ o }}
    FROM (
{{ sets[s] }}
    ) AS sets
    JOIN {{ side.run.tables.itemsets }} AS own ON own.id = sets.id
),
{% endfor %}
-- A rule of both sides is taken from a. The ids of b are made negative, to keep them apart.
either AS (
{% for s, o, sign in (('a', 'b', ''), ('b', 'a', '-')) %}
    SELECT
        {{ sign }}rules.lhs_id AS lhs_id, {{ sign }}rules.rhs_id AS rhs_id, itemset.status_a AS status_a, itemset.status_b AS status_b,
    {% for each in 'ab' %}
        itemset.count_{{ each }} AS count_{{ each }}, lhs.count_{{ each }} AS lhs_count_{{ each }}, rhs.count_{{ each }} AS rhs_count_{{ each }},
    {% endfor %}
        {{ "CASE WHEN twin.lhs_id IS NULL THEN 'fading' ELSE 'kept' END" if loop.first else "'new'" }} AS change
    FROM {{ engine.streamed('rules_' ~ s) }} AS rules
    {% for part in ('itemset', 'lhs', 'rhs') %}
    JOIN sets_{{ s }} AS {{ part }} ON {{ part }}.id = rules.{{ part }}_id
    {% endfor %}
    LEFT JOIN rules_{{ o }} AS twin ON twin.itemset_id = itemset.twin AND twin.lhs_id = lhs.twin
    {{ 'UNION ALL' if loop.first else 'WHERE twin.lhs_id IS NULL' }}
{% endfor %}
),
gaps AS {{ engine.shared() }}(
    SELECT
        *,
        -- The difference that is certain: an unknown count is taken at its highest.
{% set gap = support(a) ~ ' - ' ~ support(b) %}
        CASE WHEN count_a IS NULL THEN least({{ gap }}, 0) WHEN count_b IS NULL THEN greatest({{ gap }}, 0) ELSE {{ gap }} END AS support_gap,
        {{ confidence('a') }} - {{ confidence('b') }} AS confidence_gap
    FROM either
{% if question.new or question.fading %}
    WHERE change IN ({{ (['new'] * question.new + ['fading'] * question.fading) | map('literal') | join(', ') }})
{% endif %}
){% if not named %}

SELECT change FROM gaps
{% else %},
-- Two-sided: twice the chance that the side with the higher share has so many of the rule's transactions.
tested AS {{ engine.shared() }}(
    SELECT
        *, count_a + count_b AS rhs_count, tries_a + tries_b AS n,
        CASE WHEN count_a * tries_b >= count_b * tries_a THEN count_a ELSE count_b END AS count,
        CASE WHEN count_a * tries_b >= count_b * tries_a THEN tries_a ELSE tries_b END AS lhs_count
    FROM (
        SELECT *{% for side in (a, b) %}, {{ 'CAST(%d AS BIGINT)' % side.segment.transactions if question.test == 'support' else 'nullif(lhs_count_%s, 0)' % side.name }} AS tries_{{ side.name }}{% endfor +%}
        FROM gaps
    {% if first %}
        {% set size = 'coalesce(abs(%s), -1)' % question.sort %}
        WHERE {{ size }} >= (SELECT min(size) FROM (SELECT {{ size }} AS size FROM gaps ORDER BY 1 DESC LIMIT {{ first }}) AS best)
    {% endif %}
    ) AS tries
),
{{ fisher('(SELECT * FROM tested WHERE rhs_count IS NOT NULL AND n IS NOT NULL) AS known') }}
{{ shared_items(pair) }},
sides AS {{ engine.shared() }}(
    SELECT id, {{ engine.item_list('item') }} AS items{{ ', %s AS item_codes' % engine.list_by_item('value', 'item') if pair.labelled }}
    FROM (
    {% for side, sign in ((a, ''), (b, '-')) %}
        SELECT {{ sign }}id AS id, item, value
        FROM {{ engine.unnest(side.run.tables.itemsets, code='codes') }} AS members
        JOIN coded_{{ side.name }} AS items ON items.code = members.code
        {{ 'UNION ALL' if loop.first }}
    {% endfor %}
    ) AS members
    {% if first %}
    WHERE id IN (SELECT side_id FROM {{ engine.unnest('tested', side_id=engine.array(['lhs_id', 'rhs_id'])) }} AS sides)
    {% endif %}
    GROUP BY id
),
measured AS (
    SELECT
        lhs.items AS lhs,
        rhs.items AS rhs,
    {% for side in (a, b) %}
    {% set s = side.name %}
        status_{{ s }},
        count_{{ s }},
        {{ share('count_' ~ s, side.segment.transactions) }} AS support_{{ s }},
        {{ confidence(s) }} AS confidence_{{ s }},
        {{ share('count_%s * %d' % (s, side.segment.transactions), 'nullif(lhs_count_%s * rhs_count_%s, 0)' % (s, s)) }} AS lift_{{ s }},
    {% endfor %}
        support_gap,
        confidence_gap,
    {% if pair.labelled %}
        lhs.item_codes AS lhs_codes,
        rhs.item_codes AS rhs_codes,
    {% endif %}
        CASE WHEN tested.rhs_count + tested.n IS NOT NULL THEN least(1, 2 * coalesce(fisher_p, 1)) END AS p,
        change
    FROM {{ engine.streamed('tested') }} AS tested
    JOIN sides AS lhs ON lhs.id = tested.lhs_id
    JOIN sides AS rhs ON rhs.id = tested.rhs_id
    {{ with_p('tested') }}
),
passed AS {{ engine.shared() if question.adjust }}(
    SELECT * FROM measured
{% if question.where %}
    WHERE (
{{ question.where }}
    )
{% endif %}
)
SELECT * FROM passed
{% if question.significant or question.adjust %}
WHERE
{{ is_significant(question, 'p', 'passed') }}
{% endif %}
{% endif %}
