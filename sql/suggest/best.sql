{# Reads offers and contents. Writes best: the best offer to each whole basket of each item that it lacks, ranked. #}
SELECT *, row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS rank
FROM (SELECT basket, number, min(place) AS place FROM {{ tables.offers }} AS offers GROUP BY basket, number) AS best
WHERE NOT EXISTS (SELECT 1 FROM {{ tables.contents }} AS contents WHERE contents.basket = best.basket AND contents.number = best.number)
