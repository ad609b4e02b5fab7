{# Patterns, in which * stands for any text. #}

{% macro like(text, pattern, any_case=false) -%}
    {% set escaped = pattern.replace('!', '!!').replace('%', '!%').replace('_', '!_').replace('*', '%') | literal %}
    {{- '%s LIKE %s' % ((engine.lower(text), engine.lower(escaped)) if any_case else (text, escaped)) }} ESCAPE '!'
{%- endmacro %}

{# A `text` less as much of its end as the `ending` is long. It has that ending if the two make it whole again. #}
{% macro before(text, ending) %}substr({{ text }}, 1, greatest(length({{ text }}) - length({{ ending }}), 0)){% endmacro %}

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
    {%- else %}{{ engine.equals_text('items.source_item', name | literal) }}{% endif %}{% endfor %})
{%- endif %}
{%- endmacro %}
