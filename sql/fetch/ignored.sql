{# The names of those `twins`, each a pair of texts, that a `column` of `query` takes for one value. CONCAT keeps a
   column's collation, and makes text of a type that would refuse the twins. It would end the fixed width of one that `is_padded`. #}
SELECT difference
FROM (
    SELECT {{ column | name if is_padded else "CONCAT(%s, '')" % column | name }} AS twin, '' AS difference FROM (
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
