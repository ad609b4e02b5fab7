{# The `filler` that pads rows. And where nearly all other texts are codes with a digit, the marks of a missing value:
   those that are `missing`, a spreadsheet's errors in any language, such as #N/A or #NV, initials such as k.A.
   or n/d, and bare punctuation. #}
{% extends 'load/untidy/changes.sql' %}
{% block changes %}
{% set is_mark %}(lower(typed) IN ({{ missing | map('literal') | join(', ') }}) OR regexp_full_match(typed, '#\D+|\pL[./]\pL[.]?|[^\pL\pN\p{So}]+')){% endset %}
SELECT typed, NULL::VARCHAR AS meant, lines
FROM texts
QUALIFY typed = {{ filler | literal }}
    OR ({{ is_mark }} AND avg(regexp_matches(typed, '\d')::INT) FILTER (NOT {{ is_mark }}) OVER () >= 0.8)
{% endblock %}
