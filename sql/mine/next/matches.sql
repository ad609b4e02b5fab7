{# As targets/matches.sql. Each of the `sets` is the order that it is of, and then any items that it is narrowed to. #}
{% from 'names/patterns.sql' import is_named %}
{% for names in sets %}
{{ 'UNION ALL' if not loop.first }}
SELECT {{ loop.index0 }} AS number, items.number{{ ' + 1' if names[0] == '*later' }} AS source_item
FROM {{ tables.plain_items }} AS items
WHERE items.number IS NOT NULL{{ ' AND ' ~ is_named(names[1:], source, none) if names[1:] }}
{% endfor %}
