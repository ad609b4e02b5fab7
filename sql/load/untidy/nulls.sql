{# The `filler` that pads rows. And where all other texts are codes with a digit, the marks of a missing value:
   those that are `missing`, a spreadsheet's errors in any language, such as #N/A or #NV, and bare punctuation. #}
{% extends 'load/untidy/changes.sql' %}
{% block changes %}
{% set is_mark %}(lower(typed) IN ({{ missing | map('literal') | join(', ') }}) OR regexp_full_match(typed, '#\D+|[^\pL\pN\p{So}]+')){% endset %}
SELECT typed, NULL::VARCHAR AS meant, lines
FROM texts
QUALIFY typed = {{ filler | literal }}
    OR ({{ is_mark }} AND bool_and({{ is_mark }} OR regexp_matches(typed, '\d')) OVER () AND NOT bool_and({{ is_mark }}) OVER ())
{% endblock %}
