{# Reads items. Writes matches: the items of each of the `sets` that the sides of a wanted rule are given by. #}
{% from 'names/patterns.sql' import is_named %}
{% for names in sets %}
{{ 'UNION ALL' if not loop.first }}
SELECT DISTINCT {{ loop.index0 }} AS number, source_item
FROM {{ tables['items'] }} AS items
WHERE is_item AND {{ is_named(names, source, tables['items']) }}
{% endfor %}
