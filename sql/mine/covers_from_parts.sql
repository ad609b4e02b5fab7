{# Reads sorted_1, sorted_2 … Writes covers_2. #}
{% from 'mine/parts.sql' import all_parts %}
{{ all_parts(tables, 'sorted', counting.sort_cuts) }}
