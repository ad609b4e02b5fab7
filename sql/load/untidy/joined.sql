{# An `item` of `table` that one of the `separators` divides into other items, and that separator. A space divides
   only numbers. Past the first million lines, only items are looked at that are longer than any of the `first`. #}
{% set cell = item | name %}
WITH divided AS MATERIALIZED (
    SELECT DISTINCT text
    FROM (
        (SELECT {{ cell }} AS text FROM {{ table }} LIMIT 1000000)
        UNION ALL
        SELECT {{ cell }} FROM {{ table }}
        WHERE strlen({{ cell }}) > (SELECT max(strlen({{ cell }})) FROM (SELECT {{ cell }} FROM {{ table }} LIMIT {{ first }}))
    )
),
parts AS MATERIALIZED (
    SELECT text, separator, trim(unnest(string_split(text, separator))) AS part
    FROM divided, (VALUES {% for each in separators %}({{ each | literal }}), {% endfor %}(' ')) AS known(separator)
    WHERE contains(text, separator) AND (separator <> ' ' OR regexp_full_match(text, '[\d ]+'))
)
SELECT text, separator
FROM parts
WHERE part IN (SELECT {{ cell }} FROM {{ table }} SEMI JOIN parts ON part = {{ cell }})
GROUP BY text, separator
HAVING count(DISTINCT part) > 1
ORDER BY text, separator
LIMIT 1
