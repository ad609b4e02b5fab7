{# Reads contents. Writes best: of the `offers` to each basket, the best of each item that it lacks, ranked. #}
SELECT *, CAST(row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS BIGINT) AS rank
FROM (
    SELECT basket, number, min(place) AS place FROM (
{{ offers }}
    ) AS offers
    GROUP BY basket, number
) AS best
WHERE NOT {{ engine.exists(tables.contents ~ ' AS contents', {'contents.basket': 'best.basket', 'contents.number': 'best.number'}) }}
