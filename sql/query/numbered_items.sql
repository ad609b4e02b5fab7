{# A `run`'s `items`, each with a `number`: its code, or if it has none, one below zero. #}
SELECT *, coalesce(code, -row_number() OVER (ORDER BY segment_id ASC, {{ engine.byte_order('identity') }} ASC{{ ', later ASC' if run.next }})) AS number
FROM ({{ items }}) AS items
