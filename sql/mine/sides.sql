{# Conditions on the sides of a rule. A set of `items` is a list of codes, or its number in the table matches. #}
{% from 'macros.sql' import at_least %}

{% macro codes_of(tables, items) -%}
    {% if items is number -%}
    (SELECT code FROM {{ tables.codes }} AS codes JOIN {{ tables.matches }} AS matches ON matches.source_item = codes.source_item WHERE number = {{ items }})
    {%- else %}({{ items | join(', ') or 0 }}){% endif %}
{%- endmacro %}

{# Comparing an array with each row is quick only if it is short. #}
{% macro _overlaps(codes, items) -%}
    {{ engine.overlaps(codes, engine.array(items or [0])) if items is not number and items | length <= 20 }}
{%- endmacro %}

{% macro _members(tables, where=none) %}{{ engine.unnest(tables.itemsets, where=where, code='codes') }} AS members{% endmacro %}

{# The row of itemsets with this `alias` has an item of each of the `sets`. #}
{% macro has_each(tables, alias, sets) -%}
    {% for items in sets -%}
        {{ ' AND ' if not loop.first }}{{ _overlaps(alias ~ '.codes', items)
            or '%s.id IN (SELECT id FROM %s WHERE code IN %s)' % (alias, _members(tables), codes_of(tables, items)) }}
    {%- else %}TRUE{% endfor %}
{%- endmacro %}

{% macro _has_no(tables, alias, condition, where=none) -%}
    NOT {{ engine.exists(_members(tables, where), {'members.id': alias ~ '.id'}, condition) }}
{%- endmacro %}

{% macro has_none(tables, alias, items) -%}
    {% set overlaps = _overlaps(alias ~ '.codes', items) %}
    {{- 'NOT ' ~ overlaps if overlaps else _has_no(tables, alias, 'members.code IN ' ~ codes_of(tables, items)) }}
{%- endmacro %}

{# A row of `rules` has such `sides`. #}
{% macro has_sides(tables, sides) -%}
    TRUE
{% for name in ('lhs', 'rhs') if sides[name] %}
    AND rules.{{ name }}_id IN (
        SELECT id FROM {{ tables.itemsets }} AS itemsets
        WHERE {{ has_each(tables, 'itemsets', sides[name].needs or sides[name].only) }}
    {% for items in sides[name].only %}
        {% set is_short = 'TRUE' if items is number else 'length <= %d' % items | length %}
            AND {{ is_short }} AND {{ _has_no(tables, 'itemsets', 'members.code NOT IN ' ~ codes_of(tables, items), is_short) }}
    {% endfor %}
    )
{% endfor %}
{%- endmacro %}

{# For mine/rules.sql: those of the `moves` whose item may stand on the rhs. #}
{% macro allowed(tables, moves, sides, r, is_last) -%}
    {% set sets = sides.rhs.sets if is_last and r == 1 else sides.rhs.only %}
    {%- if sets -%}
(
    WITH allowed AS {{ engine.shared() }}(
        SELECT itemset_id, count, rhs_id, last_moved, code, lhs_id
        FROM {{ engine.streamed(moves) }} AS moves
        WHERE {% for items in sets %}{{ ' AND ' if not loop.first }}code IN {{ codes_of(tables, items) }}{% endfor +%}
    )
    SELECT * FROM allowed
)
    {%- else %}{{ moves }}{% endif %}
{%- endmacro %}

{# The itemsets that meet any condition `where` and have one of the `items`. Each comes with the last of those, and
   with the lowest count that is left without one. #}
{% macro _matching(tables, items, where) -%}
(
    SELECT members.id, max(code) AS last_match, min(rest.count) AS rest_count
    FROM {{ engine.unnest(tables.itemsets, where=where, code='codes', rest_id='subsets') }} AS members
    LEFT JOIN {{ tables.itemsets }} AS rest ON rest.id = members.rest_id
    WHERE code IN {{ codes_of(tables, items) }}
    GROUP BY members.id
)
{%- endmacro %}

{# For mine/rules.sql: joins and a WHERE that keep just the moves which may still end in a rule with such `sides`.
   An item that the rhs needs must have moved, or be able to, with the rule still confident. #}
{% macro toward(tables, sides, confidence, r, is_last) -%}
{% set awaited = [] if is_last and r == 1 else sides.rhs.needs %}
{% for items in awaited %}
{% if not _overlaps('codes', items) %}
LEFT JOIN {{ _matching(tables, items, 'length = %d' % r) }} AS moved_{{ loop.index }} ON moved_{{ loop.index }}.id = rhs.id
{% endif %}
{% if not is_last %}
LEFT JOIN {{ _matching(tables, items, _overlaps('codes', items)) }} AS to_move_{{ loop.index }} ON to_move_{{ loop.index }}.id = lhs.id
{% endif %}
{% endfor %}
{% for items in sides.lhs.only %}
LEFT JOIN (
    SELECT id, min(code) AS first_other_{{ loop.index }} FROM {{ _members(tables) }} WHERE code NOT IN {{ codes_of(tables, items) }} GROUP BY id
) AS others_{{ loop.index }} ON others_{{ loop.index }}.id = lhs.id
{% endfor %}
WHERE {{ has_each(tables, 'lhs', sides.lhs.sets) }}
{% for items in awaited %}
{% set to_move = 'to_move_%d' % loop.index %}
    AND ({{ _overlaps('rhs.codes', items) or 'moved_%d.id IS NOT NULL' % loop.index }}
    {%- if not is_last %} OR ({{ to_move }}.last_match > moves.code AND {{ at_least('moves.count', to_move ~ '.rest_count', confidence) }}){% endif %})
{% endfor %}
{% for items in sides.lhs.only %}
    AND coalesce(first_other_{{ loop.index }} >= moves.code, TRUE)
{% endfor %}
{%- endmacro %}
