{% extends 'shared/mine/covers_of_pairs.sql' %}

{# This engine's baskets are unsorted. #}
{% block baskets %}
    SELECT list_sort(codes, 'ASC') AS codes FROM ({{ super() | trim }})
{% endblock %}
