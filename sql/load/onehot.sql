{# The onehot layout: each of `columns` is an item, present where its cell says yes or is above zero. #}
{% extends 'load/row_a_basket.sql' %}
{% block items %}
{% set cells = [] %}
{% for column in columns %}
{% set cell = column.name | name %}
{% set _ = cells.append(
    "CASE WHEN %s%s THEN '1' END" % (cell, ' > 0' if column.kind == 'integer' else '')
    if column.kind in ('boolean', 'integer') else engine.text(cell)
) %}
{% endfor %}
{% set present %}
CASE
            WHEN cell IS NULL OR cell = '0' THEN NULL
            WHEN cell = '1' OR {{ engine.lower('trim(cell)') }} IN ({{ yes | map('literal') | join(', ') }}) THEN 'yes'
            WHEN {{ engine.lower('trim(cell)') }} IN ({{ no | map('literal') | join(', ') }}) THEN NULL
            WHEN {{ engine.matches('trim(cell)', number) }}
                THEN CASE WHEN {{ engine.real("replace(cell, ',', '.')") }} > 0 THEN 'yes' END
            ELSE {{ engine.fail("'The one-hot cell \"' || cell || '\" is neither yes, no nor a quantity. Correct it, or leave its column out with --skip-column.'") }}
        END
{%- endset %}
{% set names = engine.array(columns | map(attribute='name') | map('literal') | list) %}
{{ engine.mapped(engine.array(cells), "CASE WHEN %s = 'yes' THEN %s END" % (present, engine.element(names, 'place')), with_place=true) }}
{%- endblock %}
