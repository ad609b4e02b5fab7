{# The figures of each level, from a query of (level, joined, candidates, frequent, seconds). #}
SELECT
    CAST(level AS INTEGER) AS level,
    CAST(joined AS BIGINT) AS joined,
    CAST(joined - candidates AS BIGINT) AS pruned,
    CAST(candidates AS BIGINT) AS candidates,
    CAST(frequent AS BIGINT) AS frequent,
    {{ engine.real('seconds') }} AS seconds
FROM (
{{ figures }}
) AS figures
WHERE level = 1 OR joined > 0
