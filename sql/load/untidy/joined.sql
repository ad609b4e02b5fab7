{# An `item` of `table` that one of the `separators` divides, and that separator. A space divides only numbers.
   With `into_items`, several of its parts must be items too. Past the `first` rows, only items are looked at that
   are longer than all of those. #}
{% set cell = item | name %}
WITH start AS MATERIALIZED (
    SELECT DISTINCT text FROM (SELECT {{ cell }} AS text FROM {{ table }} LIMIT {{ first }})
),
texts AS (
    FROM start
    UNION
    SELECT {{ cell }} FROM {{ table }} WHERE strlen({{ cell }}) > (SELECT max(strlen(text)) FROM start)
),
parts AS MATERIALIZED (
    SELECT text, separator, trim(unnest(string_split(text, separator))) AS part
    FROM (FROM texts WHERE regexp_matches(text, {{ ('[%s]|^\\d+ [\\d ]+$' % separators) | literal }})),
        (VALUES {% for each in separators %}({{ each | literal }}), {% endfor %}(' ')) AS known(separator)
    WHERE contains(text, separator) AND (separator <> ' ' OR regexp_full_match(text, '[\d ]+'))
)
SELECT text, separator
FROM parts
{% if into_items %}
WHERE part IN (SELECT {{ cell }} FROM {{ table }} SEMI JOIN parts ON part = {{ cell }})
{% endif %}
GROUP BY text, separator
HAVING count(DISTINCT part) > 1
ORDER BY text, separator
LIMIT 1
