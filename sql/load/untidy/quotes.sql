{# Items without their single quotes, if all of them have those. #}
{% extends 'load/untidy/changes.sql' %}
{% block changes %}
SELECT typed, nullif(trim(replace(typed[2:-2], '''''', '''')), '') AS meant, lines
FROM texts
QUALIFY bool_and(typed LIKE '''%''') OVER ()
{% endblock %}
