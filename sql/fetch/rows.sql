{# The `columns` of a `relation`, and the value of any expression `by`, in the rows that meet any `where`. Like all the
   templates here it runs in a database of which only the quotes are known, so it keeps to the SQL that all have. #}
SELECT
    {{ columns | map('name') | join(', ') or '*' }}
{% if by %}
    , (
{{ by }}
    ) AS {{ segment | name }}
{% endif %}
FROM {{ relation }}
{% include 'load/where.sql' %}
