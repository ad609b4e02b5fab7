{# Reads the source and holders. Gives the rows of the holders, or else of all the `others`. #}
SELECT {{ ([source.by, source.item] + source.tid | list) | select | unique(case_sensitive=true) | map('name') | join(', ') }}
FROM (
{{ source.sql }}
) AS source
WHERE {{ 'NOT ' if others }}EXISTS (
    SELECT 1 FROM {{ tables.holders }} AS holders
    WHERE {{ engine.same('holders.segment', 'source.' ~ source.by | name) ~ ' AND ' if source.by }}
    {%- for column in source.tid %}{{ ' AND ' if not loop.first }}holders.tid_{{ loop.index }} = source.{{ column | name }}{% endfor +%}
)
