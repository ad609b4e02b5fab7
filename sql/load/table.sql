{# The table layout: each cell of `columns` becomes column=value, or column=low..high for those in `ranges`. #}
{% extends 'load/row_a_basket.sql' %}
{% block items %}
{% set cells = [] %}
{% for column in columns %}
{% set cell = column.name | name %}
{% set value %}
{% if ranges.get(column.name) %}
CASE{% for high, label in ranges[column.name] %} WHEN {{ engine.real(cell) }} <= {{ engine.real(high | string | literal) }} THEN {{ label | literal }}{% endfor %} END
{%- else %}
nullif(trim({{ engine.text(cell) }}), '')
{%- endif %}
{% endset %}
{% set _ = cells.append('\n            %s || %s' % ((column.name ~ '=') | literal, value)) %}
{% endfor %}
{{ engine.mapped(engine.array(cells), 'cell') }}
{%- endblock %}
