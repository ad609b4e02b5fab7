{% extends 'shared/mine/covers_of_pairs.sql' %}

{# The optimizer takes unnest() to add no rows, and so may hash the larger side. Passed through one list,
   the pairs look like a single row. #}
{% block pairs %}
    SELECT unnest(rows, max_depth := 2) FROM (SELECT list(row) AS rows FROM ({{ super() | trim }}) AS row)
{% endblock %}

{# This engine's baskets are unsorted. #}
{% block baskets %}
    SELECT list_sort(codes, 'ASC') AS codes FROM ({{ super() | trim }})
{% endblock %}
