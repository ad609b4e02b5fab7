{# Many baskets are worked through in parts, each between two of the plan's `cuts`, so that each fits in memory. #}
{% from 'mine/scan.sql' import scan %}

{% macro in_part(baskets, cuts, part, scans=1) -%}
    {% set bounds = ['basket > %d' % cuts[part - 2]] if part > 1 else [] %}
    {% set bounds = bounds + ['basket <= %d' % cuts[part - 1]] if part <= cuts | length else bounds %}
    {{- '(SELECT * FROM %s AS baskets WHERE %s)' % (scan(baskets, scans), bounds | join(' AND ')) if cuts else scan(baskets, scans) }}
{%- endmacro %}

{# Keeps a part's positions in a cover apart from those of the others. #}
{% macro offset(part) %}{{ ' + %d' % ((part - 1) * 2 ** 40) if part > 1 }}{% endmacro %}

{# The rows of the tables <name>_1, <name>_2 … #}
{% macro all_parts(tables, name, cuts) -%}
    {% for part in range(1, cuts | length + 2) %}{{ ' UNION ALL ' if part > 1 }}SELECT * FROM {{ tables['%s_%d' % (name, part)] }}{% endfor %}
{%- endmacro %}
