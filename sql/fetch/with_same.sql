{# The rows of `query`. For each of the `columns`, a further one has a text that is the same for all equal values. #}
SELECT source.*{% for column in columns %}, min({{ column | name }}) OVER (PARTITION BY {{ column | name }}) AS {{ ('sqlminer_same_%d' % loop.index) | name }}{% endfor +%}
FROM (
{{ query }}
) source
