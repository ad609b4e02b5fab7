{# Rewrites baskets with the head items among their codes, for the steps that know no masks. #}
{% from 'mine/masks/places.sql' import head_start %}
{% from 'mine/scan.sql' import scan %}
{% set code = 'CASE WHEN %s <> 0 THEN CAST(first_code + cell AS INTEGER) END' % engine.bit_and('mask', engine.bit('cell')) %}
SELECT {% block basket %}basket, {% endblock %}{{ engine.concat('codes', engine.mapped(engine.series(0, head - 1), code)) }} AS codes
FROM (SELECT *, {{ head_start(source, tables.codes) }} AS first_code FROM {{ scan(tables.baskets) }} AS baskets) AS baskets
{% block order %}{% endblock %}
