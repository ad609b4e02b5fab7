{# The `counted` pairs of a `run`'s items that meet less often than chance would have it, by a `question`'s test, which is
   one of so many `tests`. Unless they are `named`, it gives their rows of `counted`.
   Meeting the second item too seldom is meeting its absence too often, which is the tail that fisher.sql sums. #}
{% from 'macros.sql' import share %}
{% from 'query/fisher.sql' import fisher, with_p %}
{% from 'query/significant.sql' import is_significant %}
WITH
tested AS {{ engine.shared() }}(
    SELECT counted.*, a.segment_id AS segment_id, a.count - together AS count, a.count AS lhs_count, n - b.count AS rhs_count, n
    FROM (
{{ counted }}
    ) AS counted
    JOIN {{ run.tables.itemsets }} AS a ON a.length = 1 AND a.id = code_1
    JOIN {{ run.tables.itemsets }} AS b ON b.length = 1 AND b.id = code_2
    JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = a.segment_id
    WHERE together * n < a.count * b.count
),
{{ fisher('tested') }}
measured AS {{ engine.shared() }}(
    SELECT tested.*, coalesce(fisher_p, 1) AS fisher_p FROM tested {{ with_p('tested') }}
),
passed AS {{ engine.shared() }}(
    SELECT * FROM measured WHERE
{{ is_significant(question, 'fisher_p', 'measured', tests) }}
)
{% if named %}
{% set by_chance = 'lhs_count * (passed.n - rhs_count)' %}
SELECT
    {{ 'segment, ' if run.segmented }}items, together AS count,
    {{ share(by_chance, 'passed.n') }} AS expected,
    {{ share('together * passed.n', by_chance) }} AS lift,
    fisher_p{{ ', item_codes' if run.labelled }}
FROM passed
JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = passed.segment_id
JOIN (
    SELECT
        code_1, code_2, {{ engine.item_list('items.item') }} AS items
        {{- ', %s AS item_codes' % engine.list_by_item('items.source_item', 'items.item') if run.labelled }}
    FROM {{ engine.unnest('passed', code=engine.array(['code_1', 'code_2'])) }} AS members
    JOIN {{ run.tables['items'] }} AS items ON items.code = members.code
    GROUP BY code_1, code_2
) AS names USING (code_1, code_2)
{% else %}
SELECT code_1, code_2, together FROM passed
{% endif %}
