{# Reads a text cell in a Spelling of sqlminer/inputs/spellings.py. What does not convert is NULL. #}
{% macro convert(spelling, cell) -%}
{# A cast to a number skips outer spaces itself. #}
{% set text = namespace(sql=cell if spelling.is_number else 'trim(%s)' % cell) %}
{% for old, new in spelling.replace %}
{% set text.sql = 'replace(%s, %s, %s)' % (text.sql, old | literal, new | literal) %}
{% endfor %}
{% if spelling.formats %}
{% set text.sql = 'try_strptime(%s, %s)' % (text.sql, engine.array(spelling.formats | map('literal') | list)) %}
{% endif %}
TRY_CAST({{ text.sql }} AS {{ spelling.type }})
{%- endmacro %}

{# A cell without outer spaces, and NULL if blank. The test spares most cells a copy. #}
{% macro trimmed(cell) -%}
CASE
        WHEN {{ cell }} BETWEEN '!' AND '~' AND NOT (suffix({{ cell }}, ' ') OR suffix({{ cell }}, chr(9)) OR suffix({{ cell }}, chr(160))) THEN {{ cell }}
        ELSE nullif(trim({{ cell }}, ' ' || chr(9) || chr(160) || chr(12288)), '')
    END
{%- endmacro %}
