{# Reads items. Stops the script if one of the `patterns` matches none. The message reads `matches` only so that
   no engine works it out, and so fails, before it has counted. #}
{% from 'names/patterns.sql' import is_named %}
SELECT {{ engine.fail("'There is no item ' || pattern || substr(' ', 1, CAST(matches AS INTEGER))") }} AS fault
FROM (
{% for names in patterns %}
    {{ 'UNION ALL ' if not loop.first }}SELECT {{ names[0] | literal }} AS pattern, count(*) AS matches
    FROM {{ tables['items'] }} AS items WHERE {{ is_named(names, source, tables['items']) }}
{% endfor %}
) AS patterns
WHERE matches = 0
