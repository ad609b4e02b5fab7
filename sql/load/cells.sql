{# Names the cells of `relation`, which has an array `cells` a row. With `basket`, that column also
   holds the cells that are items: all but those at the positions `others`. #}
(
SELECT
{% for name in names %}
    cells[{{ loop.index }}] AS {{ name | name }}{{ ',' if basket or not loop.last }}
{% endfor %}
{% if basket %}
    list_transform(
        list_filter(cells, lambda cell{{ ', place: place NOT IN %s AND' % others if others else ':' }} cell <> ''),
        lambda cell: nullif(trim(cell), '')
    ) AS {{ basket | name }}
{% endif %}
FROM {{ relation }}
)
