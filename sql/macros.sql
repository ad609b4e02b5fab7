{# Fragments that several templates share. Nothing here depends on the engine. #}

{% macro whole(number) %}{{ number if number < 2 ** 63 else engine.wide("'%d'" % number) }}{% endmacro %}

{# `a / b >= threshold`, in integers. A threshold with many digits needs more than 64 bits. #}
{% macro at_least(a, b, threshold) -%}
    {% if threshold.denominator < 2 ** 24 and threshold.numerator < 2 ** 24 -%}
        {{ a }} * {{ threshold.denominator }} >= {{ b }} * {{ threshold.numerator }}
    {%- else -%}
        {{ engine.wide(a) }} * {{ whole(threshold.denominator) }} >= {{ engine.wide(b) }} * {{ whole(threshold.numerator) }}
    {%- endif %}
{%- endmacro %}

{% macro share(a, b) %}{{ engine.real(a) }} / ({{ b }}){% endmacro %}

{# prefix_1, prefix_2 … prefix_last #}
{% macro listed(prefix, last, first=1) -%}
    {% for i in range(first, last + 1) %}{{ prefix }}_{{ i }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# A relation made of Python values. #}
{% macro values(alias, columns, rows) -%}
(VALUES
{% for row in rows %}
    ({{ row | map('literal') | join(', ') }}){{ ',' if not loop.last }}
{% endfor %}
) AS {{ alias }} ({{ columns | join(', ') }})
{%- endmacro %}

{# The count that an itemset needs to stay in its level. Those that are `given` need only occur. #}
{% macro min_count(tables) %}{{ 1 if 'given' in tables else 'segments.min_count' }}{% endmacro %}

{# Columns of a joined relation, each under its own name. Some engines would keep the `alias` in that. #}
{% macro columns_of(alias, names) -%}
    {% for name in names.split(', ') %}{{ alias }}.{{ name }} AS {{ name }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# How many pairs there are within groups of some `size`, over all the groups. #}
{% macro pairs_within(size) %}coalesce(sum({{ engine.quotient('%s * (%s - 1)' % (size, size), 2) }}), 0){% endmacro %}
