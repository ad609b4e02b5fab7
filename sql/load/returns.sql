{# The rows of `query` that are `returns`, or else the others. A return has zero or less in its `quantity`.
   A script does not know the columns, so it takes the first whose name fits one of the `patterns`. #}
{% from 'macros.sql' import listed %}
{% set not_above_zero = '^ *(- *[0-9.,]|[0-9.,]+- *$|[+]?[0.,]*0[0.,]* *$)' %}
SELECT *
FROM (
{% if quantity %}
{{ query }}
{% else %}
SELECT
{% for pattern in patterns %}
    {{ engine.cell_named(query, pattern) }} AS sqlminer_quantity_{{ loop.index }},
{% endfor %}
    *
FROM (SELECT *, {{ engine.text('NULL') }} AS sqlminer_null FROM (
{{ query }}
) AS lines) AS source
{% endif %}
) AS source
WHERE {{ 'NOT ' if not returns }}coalesce(
{%- if not quantity %}{{ engine.matches('coalesce(%s, NULL)' % listed('sqlminer_quantity', patterns | length), not_above_zero) }}
{%- elif quantity.kind == 'text' %}{{ engine.matches(engine.spelling(quantity.name | name), not_above_zero) }}
{%- else %}{{ quantity.name | name }} <= 0{% endif -%}
, FALSE)
