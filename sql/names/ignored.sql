{# The names of those `twins`, each a pair of texts, that a `column` of `query` takes for one value.
   It keeps to the SQL that all databases have. #}
SELECT difference
FROM (
    SELECT {% block twin %}{{ column | name }}{% endblock %} AS twin, '' AS difference FROM (
{{ query }}
    ) source WHERE 1 = 0
{% for difference, texts in twins.items() %}
{% for text in texts %}
    UNION ALL SELECT {{ text | literal }}, '{{ difference }}'
{% endfor %}
{% endfor %}
) twins
GROUP BY difference, twin
HAVING count(*) > 1
