{# Matches rows that are not a run's own to its segments and items. #}
{% from 'names/keys.sql' import key %}

{# A row `source` has the value of a row `members`. #}
{% macro is_member(source) -%}
    members.source_item = source.item
    {{- ' AND ' ~ engine.same('members.segment', 'source.segment') if source.by }}
    {{- ' AND members.later = source.later' if source.later }}
{%- endmacro %}

{# Joins a `run`'s segments to the rows of `alias`. These may hold a segment in another type, so keys are compared.
   Rows that name no segment belong to each. With a `segment_id`, there is only that one. #}
{% macro to_segments(run, source, alias, segment_id) -%}
{% set own, other = key(engine.spelling('segments.segment'), source.by_ignores), key(engine.spelling(alias ~ '.segment'), source.by_ignores) %}
JOIN {{ run.tables.segments }} AS segments
    ON {{ engine.same(own, other) if source.by else 'TRUE' }}
    {{- ' AND segments.segment_id = %d' % segment_id if segment_id }}
{%- endmacro %}
