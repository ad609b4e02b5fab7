{# The texts in a `column` of ids that are words, such as "Total" or "1007 Total", where most ids are codes, and that
   have no `item`. A row of a one-hot table, such as "Average", may instead have nearly all of them. #}
{% set id, item, is_words = column | name, item | name, "regexp_matches(%s, '^\\D+$|\\s\\D+$|^\\D+\\s')" %}
WITH texts AS MATERIALIZED (
    SELECT {{ id }} AS typed, count(*) AS lines
    FROM {{ table }}
{% if not is_onehot %}
    WHERE {{ item }} IS NULL
{% endif %}
    GROUP BY typed
    HAVING {{ is_words % 'typed' }}
),
with_items AS (
    SELECT typed
    FROM {{ table }}
    JOIN (SELECT typed FROM texts) AS words ON typed = {{ id }}
    GROUP BY typed
    HAVING count({{ item }}) > 0
{% if is_onehot %}
        AND count(DISTINCT {{ item }}) < greatest(3, 0.8 * (SELECT count(DISTINCT {{ item }}) FROM {{ table }}))
{% endif %}
)
SELECT typed, NULL::VARCHAR AS meant, lines
FROM texts
WHERE typed NOT IN (FROM with_items)
    AND (SELECT avg({{ is_words % 'id' }}::INT) FROM (SELECT DISTINCT id FROM (SELECT {{ id }} AS id FROM {{ table }} LIMIT 1000))) <= 0.25
