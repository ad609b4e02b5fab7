{# How many rules growing them `rhs_depth` deep makes, before any later filter. #}
WITH
{% include 'query/kept.sql' %}

SELECT {% for r in range(1, rhs_depth + 1) %}(SELECT count(*) FROM grown_{{ r }}){{ ' + ' if not loop.last }}{% endfor %}
