{# Trims the text of `relation`, makes blanks NULL, and converts the columns that have one of the
   spellings in `types`. Rows go if all of `filled` are blank, or if they repeat the `header`. #}
{% import 'load/spellings.sql' as spellings %}
(
SELECT
{% for column in columns %}
    {% set cell = column.name | name %}
    {% if column.name in types %}
    {{ spellings.convert(types[column.name], cell) }} AS {{ cell }}{{ ',' if not loop.last }}
    {% elif column.kind == 'text' and column.name not in untrimmed | default(()) %}
    {{ spellings.trimmed(cell) }} AS {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
FROM (SELECT * FROM {{ relation }}) AS raw
WHERE true
{% if filled %}
    AND (raw.{{ filled[0] | name }} BETWEEN '!' AND '~' OR trim(concat({% for name in filled %}raw.{{ name | name }}{{ ', ' if not loop.last }}{% endfor %})) <> '')
{% endif %}
{% if header %}
    AND ({% for name in header[:3] %}raw.{{ name | name }} IS DISTINCT FROM {{ name | literal }}{{ ' OR ' if not loop.last }}{% endfor %})
{% endif %}
) AS source
