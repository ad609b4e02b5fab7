{# Patterns, in which * stands for any text. #}

{% macro like(text, pattern, any_case=false) -%}
    {% set escaped = pattern.replace('!', '!!').replace('%', '!%').replace('_', '!_').replace('*', '%') | literal %}
    {{- 'lower(%s) LIKE lower(%s)' % (text, escaped) if any_case else '%s LIKE %s' % (text, escaped) }} ESCAPE '!'
{%- endmacro %}

{# Whether a row `items` of the table `every_item` is one of the `names`. A live run has turned them into identities.
   A script knows only what was typed, and leaves it to the column to say what equals that. #}
{% macro is_named(names, source, every_item) -%}
{% set text = engine.spelling('items.source_item') %}
{% if source.ignores is not none -%}
    {{ text }} IN ({{ names | map('literal') | join(', ') }})
{%- else -%}
    ({% for name in names %}{{ ' OR ' if not loop.first }}
    {%- if '*' in name %}{{ text }} = {{ name | literal }} OR ({{ like(text, name) }} AND (
        SELECT count(*) FROM {{ every_item }} AS named WHERE {{ engine.spelling('named.source_item') }} = {{ name | literal }}
    ) = 0)
    {%- else %}items.source_item = {{ name | literal }}{% endif %}{% endfor %})
{%- endif %}
{%- endmacro %}
