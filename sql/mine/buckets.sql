{# Reads baskets. Writes buckets. Where most pairs occur once or twice, it costs less to count them by a hash first.
   A pair can be frequent only if its bucket is, and few buckets are. #}
{% from 'mine/pairs.sql' import least_count, occurrences %}
SELECT bucket
FROM (
    SELECT {{ engine.remainder('pair', counting.buckets) }} AS bucket
    FROM {{ occurrences(tables.baskets, counting) | indent(4) }} AS occurrences
) AS hashed
GROUP BY bucket
HAVING count(*) >= {{ least_count(tables, counting) }}
