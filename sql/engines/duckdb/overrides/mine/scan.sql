{# A thread scans no less than a row group, but each branch of a union gets a thread. #}
{% macro scan(baskets, scans=1) -%}
({% for each in range(scans) %}{{ ' UNION ALL ' if each }}SELECT rowid AS basket, * FROM {{ baskets }}
    {{- ' WHERE rowid %% %d = %d' % (scans, each) if scans > 1 }}{% endfor %})
{%- endmacro %}
