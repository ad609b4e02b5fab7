{# The table layout: each cell of `columns` becomes column=value. A numeric column is cut into at most `bins` ranges
   with about as many rows each, and gives column=low..high. Equal values stay together, and a column with few
   values keeps each of them. The rows are read once, for both the ranges and the items.
   Rows that are to meet a run's rules take its `ranges` instead. #}
{% from 'macros.sql' import values as literal_rows %}
{% set numeric = columns | selectattr('kind', 'in', ['integer', 'number']) | list %}
{% set key_names = keys | map('name') | join(', ') %}
{% macro cased(item) %}{{ engine.lower(item) if fold else item }}{% endmacro %}
{% macro bare(text) %}regexp_replace({{ text }}, '[.]0$', ''){% endmacro %}
{% set cells, names, values, texts = [], [], [], [] %}
{% for column in columns %}
{% set cell = 'cell_%d' % loop.index %}
{% if column in numeric %}
{% set _ = names.append(column.name | literal), values.append(engine.real(cell)), texts.append(engine.spelling(cell)) %}
{% else %}
{% set _ = cells.append("\n        %s || nullif(trim(%s), '')" % ((column.name ~ '=') | literal, engine.text(cell))) %}
{% endif %}
{% endfor %}
WITH records AS {{ engine.shared() if numeric }}(
    SELECT
{% for key, column in keys.items() %}
        {{ column | name if column else 'sqlminer_row' }} AS {{ key | name }},
{% endfor %}
{% for column in columns %}
        {{ column.name | name }} AS cell_{{ loop.index }}{{ ',' if not loop.last }}
{% endfor %}
    {% include 'load/rows_where.sql' %}

){% if numeric %},
numbers AS (
    SELECT {{ key_names }}, sqlminer_name, sqlminer_value, sqlminer_text
    FROM {{ engine.unnest(
        'records', sqlminer_name=engine.array(names), sqlminer_value=engine.array(values), sqlminer_text=engine.array(texts)
    ) }} AS cells
),
counted AS (
    SELECT sqlminer_name AS name, sqlminer_value AS value, min(sqlminer_text) AS text, count(*) AS n
    FROM numbers
    WHERE {{ engine.without_nan('sqlminer_value') }} IS NOT NULL
    GROUP BY sqlminer_name, sqlminer_value
),
{% if ranges %}
ranges AS (
    SELECT counted.name, value, coalesce(item, counted.name || '=' || {{ bare('text') }}) AS item
    FROM counted
    LEFT JOIN {{ literal_rows('known', ['name', 'low', 'high', 'item'], ranges) }}
        ON {{ engine.lower('known.name') }} = {{ engine.lower('counted.name') }}
        AND (value = {{ engine.real('low') }} OR (value > {{ engine.real('low') }} AND value < {{ engine.real('high') }}))
)
{% else %}
binned AS (
    SELECT
        *,
        CASE
            WHEN count(*) OVER (PARTITION BY name) <= {{ bins }} THEN {{ engine.real('row_number() OVER (PARTITION BY name ORDER BY value)') }}
            ELSE floor((sum(n) OVER (PARTITION BY name ORDER BY value) - n / 2.0) * {{ bins }} / sum(n) OVER (PARTITION BY name))
        END AS bin
    FROM counted
),
ranges AS (
    SELECT name, value, name || '=' || {{ bare('low') }} || CASE WHEN low = high THEN '' ELSE '..' || {{ bare('high') }} END AS item
    FROM (
        SELECT name, value, first_value(text) OVER in_bin AS low, last_value(text) OVER in_bin AS high
        FROM binned
        WINDOW in_bin AS (PARTITION BY name, bin ORDER BY value ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    ) AS ends
)
{% endif %}
{% endif %}

{% if cells %}
SELECT {{ key_names }}, item FROM {{ engine.unnest_or_null('records', engine.mapped(engine.array(cells), cased('cell')), 'item') }} AS cells
{% endif %}
{% if numeric %}
{{ 'UNION ALL' if cells }}
SELECT {% for key in keys %}numbers.{{ key | name }}, {% endfor %}{{ cased('ranges.item') }} AS item
FROM numbers
{{ 'JOIN' if cells else 'LEFT JOIN' }} ranges ON ranges.name = sqlminer_name AND ranges.value = sqlminer_value
{% endif %}
