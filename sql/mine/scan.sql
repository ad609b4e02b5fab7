{# The baskets, each with its number in `basket`. An engine may read them in several `scans` side by side. #}
{% macro scan(baskets, scans=1) %}{{ baskets }}{% endmacro %}
