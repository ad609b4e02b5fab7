{# The rows of `relation` that meet `where`. If one of the `keys` is the row number, they are numbered first. #}
{% if none in keys.values() and not numbered %}
    FROM {{ engine.numbered('(SELECT * FROM %s)' % relation, 'sqlminer_row') }} AS source
{% else %}
    FROM {{ relation }}
{% endif %}
{% include 'load/where.sql' %}
