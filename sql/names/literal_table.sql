{# A small table that was read on this machine, as a query for any engine. #}
{% from 'macros.sql' import values %}
SELECT * FROM {{ values('literal_table', columns | map('name'), rows) }}
