{# The identities of the `items` whose value or label fits a `pattern`, perhaps in `any_case`. #}
{% from 'names/patterns.sql' import like %}
SELECT DISTINCT identity
FROM (
{{ items }}
) AS items
WHERE NOT {{ engine.is_blank('source_item') }}
    AND ({{ like('identity', pattern, any_case) }}{{ ' OR ' ~ like(engine.spelling('item'), pattern, any_case) if labelled }})
