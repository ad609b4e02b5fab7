{# For engines that take a relation's comment in its CREATE statement. #}
{% macro create_work(table, query, mark=none) %}CREATE TABLE {{ table }}{{ ' COMMENT ' ~ mark if mark }} AS
{{ query }}{% endmacro %}
{% macro create(kind, relation, query, mark, replace=false) -%}
CREATE {{ 'OR REPLACE ' if replace }}{{ kind }} {{ relation }} COMMENT {{ mark }} AS
{{ query }}
{%- endmacro %}
{% macro mark(kind, relation, mark) %}{% endmacro %}
