{# Reads offers and contents. Writes best: the best offer of each item to each whole basket, and whether it lacks it. #}
SELECT best.*, held.basket IS NULL AS is_lacking
FROM (SELECT basket, number, min(place) AS place FROM {{ tables.offers }} AS offers GROUP BY basket, number) AS best
LEFT JOIN (SELECT DISTINCT basket, number FROM {{ tables.contents }} AS contents) AS held
    ON held.basket = best.basket AND held.number = best.number
