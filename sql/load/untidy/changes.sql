{# What the ways of mending a `column` of `table` share. Each gives the rows (typed, meant, lines): a text, what it
   stands for or NULL if it stands for nothing, and how often it is there. With `first`, only that many rows are read. #}
WITH texts AS MATERIALIZED (
    SELECT typed, count(*) AS lines
    FROM (SELECT {{ column | name }} AS typed FROM {{ table }}{{ ' LIMIT %d' % first if first }})
    WHERE {% block suspects %}typed IS NOT NULL{% endblock +%}
    GROUP BY typed
)
{% block changes required %}{% endblock %}
