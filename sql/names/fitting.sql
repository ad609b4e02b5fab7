{# The `items` whose value or label fits a `pattern`, perhaps in `any_case`. A label that several items have is shown
   with the code in brackets, and fits with or without that. #}
{% from 'names/patterns.sql' import before, like %}
{% set bracket = "' (' || identity || ')'" %}
SELECT DISTINCT identity, shown
FROM (SELECT source_item, identity, {{ engine.spelling('item' if labelled else 'identity') }} AS shown FROM (
{{ items }}
) AS items) AS items
WHERE NOT {{ engine.is_blank('source_item') }}
    AND (
        {{ like('identity', pattern, any_case) }}
{% if labelled %}
        OR {{ like('shown', pattern, any_case) }}
        OR ({{ before('shown', bracket) }} || {{ bracket }} = shown AND {{ like(before('shown', bracket), pattern, any_case) }})
{% endif %}
    )
