{# Reads the source and holders. Gives the rows of the holders, or else of all the `others`. #}
SELECT {{ ([source.by, source.item] + source.tid | list) | select | unique(case_sensitive=true) | map('name') | join(', ') }}
FROM (
{{ source.sql }}
) AS source
{% set tids = {} %}
{% for column in source.tid %}{% set _ = tids.update({'holders.tid_%d' % loop.index: 'source.' ~ column | name}) %}{% endfor %}
WHERE {{ 'NOT ' if others }}{{ engine.exists(tables.holders ~ ' AS holders', tids, alike={'holders.segment': 'source.' ~ source.by | name} if source.by else {}) }}
