{# Reads segments. The fields of BasketSizes. #}
SELECT sum(lines), max(largest), sum(up_to_1), sum(up_to_5), sum(up_to_20) FROM {{ tables.segments }} AS segments
