{# The onehot layout: each of `columns` is an item, present where its cell says yes or is above zero.
   Where the `marks` of a held item are given, nothing else is one. #}
{% extends 'load/row_a_basket.sql' %}
{% block items %}
{% set cells = [] %}
{% for column in columns %}
{% set cell = column.name | name %}
{% set _ = cells.append(
    "CASE WHEN %s%s THEN '1' END" % (cell, ' > 0' if column.kind == 'integer' else '')
    if column.kind in ('boolean', 'integer') and not marks.given else engine.text(cell)
) %}
{% endfor %}
{% set names = engine.array(columns | map(attribute='name') | map('literal') | list) %}
{% set present %}
CASE
{% if marks.given %}
            WHEN {{ engine.lower('trim(cell)') }} IN ({{ marks.given | map('literal') | join(', ') }}) THEN 'yes'
{% else %}
{% if marks.own_names %}
            WHEN trim(cell) = {{ engine.element(names, 'place') }} THEN 'yes'
{% endif %}
            WHEN cell IS NULL OR cell = '0' THEN NULL
            WHEN cell = '1' OR {{ engine.lower('trim(cell)') }} IN ({{ yes | map('literal') | join(', ') }}) THEN 'yes'
            WHEN {{ engine.lower('trim(cell)') }} IN ({{ (no + marks.others) | map('literal') | join(', ') }}) THEN NULL
            WHEN {{ engine.matches('trim(cell)', number) }}
                THEN CASE WHEN {{ engine.real("replace(cell, ',', '.')") }} > 0 THEN 'yes' END
            ELSE {{ engine.fail("'The one-hot cell \"' || cell || '\" is neither yes, no nor a quantity. Correct it, or give each mark of a held item with --true.'") }}
{% endif %}
        END
{%- endset %}
{{ engine.mapped(engine.array(cells), "CASE WHEN %s = 'yes' THEN %s END" % (present, engine.element(names, 'place')), with_place=true) }}
{%- endblock %}
