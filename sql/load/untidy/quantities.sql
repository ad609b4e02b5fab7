{# Items without their quantities, in the one of the `forms` that most lines have. A form is a pattern with the
   groups name and number. If quantities are `expected`, any form will do that half the lines have.
   Unless `keep_returns`, a quantity of zero or less is no item. #}
{% extends 'load/untidy/changes.sql' %}
{% block changes %}
, parts AS (
{% for form in forms %}
    SELECT {{ loop.index }} AS form, '{{ form.needs }}' AS needs, typed, lines,
        regexp_extract(typed, {{ form.pattern | literal }}, {{ form.name_group }}) AS name,
        TRY_CAST(replace(regexp_extract(typed, {{ form.pattern | literal }}, {{ 3 - form.name_group }}), ',', '.') AS DOUBLE) AS number
    FROM texts
    WHERE regexp_matches(typed, {{ form.pattern | literal }})
    {{ 'UNION ALL' if not loop.last }}
{% endfor %}
),
marked AS MATERIALIZED (
    SELECT
        *,
        regexp_matches(typed, '^\d+([x\x{d7}*]| [x\x{d7}*] )\d\d?\b|\b\d\d?([x\x{d7}*]| [x\x{d7}*] )\d+$')
            OR regexp_matches(typed, '(?i)^[\d.,]+ ?(k?g|[mc]?l|lbs?|oz|[mc]?m|gb)\b') AS may_be_a_size,
        count(*) OVER (PARTITION BY form, name) > 1 AS number_varies,
        sum(lines) OVER (PARTITION BY form, name) AS lines_of_name,
        name IN (SELECT typed FROM texts) AS is_also_bare
    FROM parts
),
evidence AS (
    SELECT
        form,
        needs,
        sum(lines) / (SELECT sum(lines) FROM texts) AS share,
        2 * sum(lines * may_be_a_size::INT) < sum(lines) AND min(number) <= {{ 1 if is_long else 3 }} AND count(DISTINCT name) > 1 AS are_no_sizes,
        {# Numbered answers, as in colour:2, have every name equally often. #}
        min(number) = 1 AND (max(number) = 1 OR 2 * sum(lines * number_varies::INT) > sum(lines))
            AND count(DISTINCT lines_of_name) > 1 AS are_counts,
        {# Multipacks are sold singly too, but are seldom of two or less. #}
        count(DISTINCT name) FILTER (is_also_bare) >= greatest(3, count(DISTINCT name) / 2)
            AND 3 * sum(lines * (number <= 2)::INT) > sum(lines) AS one_goes_unsaid
    FROM marked
    GROUP BY form, needs
),
chosen AS (
    SELECT form
    FROM evidence
    WHERE needs = 'nothing'
        OR ({{ expected | literal }} AND share >= 0.5)
        OR are_no_sizes AND (
            (share >= 0.05 AND one_goes_unsaid) OR CASE needs WHEN 'most' THEN share >= 0.8 ELSE share >= 0.9 AND are_counts END
        )
    ORDER BY needs = 'counts', share DESC, form
    LIMIT 1
)
SELECT typed, {{ 'name' if keep_returns else 'CASE WHEN number > 0 THEN name END' }} AS meant, lines
FROM marked
JOIN chosen USING (form)
{# Beside "1 x 2 x 4 timber", or with only ever that number, "2 x 4 timber" is a name. #}
WHERE NOT may_be_a_size OR ((number_varies OR number = 1) AND typed NOT IN (SELECT name FROM marked))
{% endblock %}
