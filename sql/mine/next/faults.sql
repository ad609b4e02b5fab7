{# Reads orders. Counts those with several customers, with text for a time that does not sort as one, with no customer,
   and with no time. #}
SELECT
    count(*) FILTER (WHERE customers > 1),
    count(*) FILTER (WHERE odd_times > 0 AND customers > 0),
    count(*) FILTER (WHERE customers = 0),
    count(*) FILTER (WHERE placed IS NULL AND customers > 0)
FROM {{ tables.orders }} AS orders
