{# The list layout: the one of `columns` holds an array, text to cut at `separator`, or else a list as
   Python, JSON or PostgreSQL prints it. #}
{% extends 'load/row_a_basket.sql' %}
{% block items %}
{% set list = columns[0].name | name %}
{% if columns[0].kind == 'list' %}
{{ list }}
{%- elif separator %}
{% set text = "replace(%s, %s, '')" % (engine.text(list), engine.character(13)) if separator == '\n' else engine.text(list) %}
{{ engine.mapped(engine.split(text, separator), "nullif(trim(cell), '')") }}
{%- else %}
{% set inside %}regexp_replace(regexp_replace({{ engine.text(list) }}, {{ opening | literal }}, ''), {{ closing | literal }}, ''){% endset %}
{# Python's escapes are respelled as JSON's, which every engine can decode. #}
{% set escaped = namespace(text='substr(cell, 2, length(cell) - 2)') %}
{% for old, new in [('\\\\', '\\u005c'), ("\\'", "'"), ('\\"', '"'), ('"', '\\u0022'), ('\\x', '\\u00')] %}
{% set escaped.text = 'replace(%s, %s, %s)' % (escaped.text, old | literal, new | literal) %}
{% endfor %}
{% set item %}
nullif(trim(CASE
            WHEN {{ engine.matches('cell', '^[\'"]') }}
                THEN {{ engine.json_text("'\"' || " ~ escaped.text ~ " || '\"'") }}
            WHEN trim(cell) NOT IN ('None', 'nan', 'null', 'NULL') THEN cell
        END), '')
{%- endset %}
{{ engine.mapped(engine.all_matches(inside, element), item) }}
{%- endif %}
{% endblock %}
