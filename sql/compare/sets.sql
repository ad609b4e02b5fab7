{# The itemsets of one `side` of a `pair` that both runs could have found, of at most `longest` items, with what is known
   of each on the `other`: the id of its twin among the `twins`, or 0; whether all its items occur; and its count. That is its
   twin's, or was `recounted`. Failing both it is unknown, -1, unless one of its items never occurs. #}
{% from 'compare/shared_items.sql' import shared_items %}
WITH
{{ shared_items(pair) }}
SELECT
    counted.id AS id, coalesce(twin.id, 0) AS twin, CASE WHEN occurs THEN 1 ELSE 0 END AS occurs,
    coalesce(twin.count, {{ 'recounted.count, 0' if recounted else 'CASE WHEN occurs THEN -1 ELSE 0 END' }}) AS other_count
FROM (
    SELECT id, bool_and(in_{{ other.name }}) AS occurs
    FROM {{ engine.unnest(side.run.tables.itemsets, where='segment_id = %d AND length <= %d' % (side.segment.id, longest), code='codes') }} AS members
    JOIN coded_{{ side.name }} AS items ON items.code = members.code
    GROUP BY id
    HAVING NOT bool_or(uncounted)
) AS counted
LEFT JOIN (
{{ twins }}
) AS twins ON twins.id_{{ side.name }} = counted.id
LEFT JOIN {{ other.run.tables.itemsets }} AS twin ON twin.id = twins.id_{{ other.name }}
{% if recounted %}
LEFT JOIN (
{{ recounted }}
) AS recounted ON recounted.id = counted.id
{% endif %}
