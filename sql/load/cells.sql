{# Names the cells of `relation`, which has an array `cells` a row. With `basket`, that column holds the
   cells that are items: all but those at the positions `others`. The columns that are `carried` stay. #}
(
SELECT
{% for name in names %}
    cells[{{ loop.index }}] AS {{ name | name }},
{% endfor %}
{% for name in carried %}
    {{ name }},
{% endfor %}
{% if basket %}
{% if not others %}
    cells
{%- elif others[-1] == others | length %}
    cells[{{ others[-1] + 1 }}:]
{%- else %}
    list_filter(cells, lambda cell, place: place NOT IN ({{ others | join(', ') }}))
{%- endif %} AS {{ basket | name }}
{% endif %}
FROM {{ relation }}
{% if header %}
{# Files that were joined end to end repeat their header. #}
WHERE cells[:2] <> [{{ header[:2] | map('literal') | join(', ') }}]
{% endif %}
)
