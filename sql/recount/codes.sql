{# Reads members. Writes codes, for the rows as rows.sql gives them. #}
{% from 'mine/masks/places.sql' import with_bits %}
{% call with_bits(head) %}
SELECT code, segment_id, segment_id AS segment, CAST(sum(row_count) AS BIGINT) AS row_count, code AS source_item
FROM {{ tables.members }} AS members
GROUP BY segment_id, code
{% endcall %}
