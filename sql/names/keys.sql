{# A number without the zeros that do not change it: 7 for 007, 7.0 and 7e0. Other text stays as it is. #}
{% macro plain_number(text) -%}
    CASE
        WHEN {{ engine.matches(text, '^[-+]?([0-9]{1,19}([.][0-9]{1,18})?|[0-9]([.][0-9]{1,17})?[eE][+]?(0?[0-9]|1[0-8]))$') }}
            THEN {{ engine.plain_decimal(text) }}
        ELSE {{ text }}
    END
{%- endmacro %}

{# A text that is equal for all the texts that mean one value, in a column whose equality `ignores` these things. #}
{% macro key(text, ignores) -%}
    {% set bare = 'rtrim(%s)' % text if 'padding' in ignores else text %}
    {% set plain %}
        {%- if 'time' in ignores -%}
    CASE
        WHEN {{ engine.matches(bare, '^[0-9]{4}-(0[1-9]|1[0-2])-[0-3][0-9]([ T][0-2][0-9]:[0-5][0-9]:[0-9.]+(Z|[-+][0-9:]+)?)?$') }}
            THEN {{ engine.moment(bare) }}
        ELSE {{ bare }}
    END
        {%- else %}{{ plain_number(bare) if 'number' in ignores else bare }}{% endif -%}
    {% endset %}
    {{- engine.folded(plain, ignores) }}
{%- endmacro %}

{# The text by which a `column` names an item. A code that has become a float is still that code. #}
{% macro name_in(column) -%}
    {% set text = engine.spelling(column.name | name) %}
    {{- plain_number(text) if column.kind == 'number' else 'rtrim(%s)' % text if column.padded else text }}
{%- endmacro %}
