{# Items without their quotes, if all of them are in quotes. #}
{% extends 'load/untidy/changes.sql' %}
{% block changes %}
SELECT typed, nullif(trim(replace(typed[2:-2], '''''', '''')), '') AS meant, lines
FROM texts
QUALIFY bool_and(regexp_full_match(typed, '''.*''|".*"|\x{2018}.*\x{2019}|\x{201c}.*\x{201d}')) OVER ()
{% endblock %}
