{# The answer of `evaluate`, from its numbers of `cases`, `hits`, cases `answered` and `popular_hits`. #}
{% from 'macros.sql' import share %}
SELECT
    CAST({{ cases }} AS BIGINT) AS cases,
    CAST({{ hits }} AS BIGINT) AS hits,
    {{ share(hits, cases) }} AS hit_rate,
    CAST({{ answered }} AS BIGINT) AS answered,
    {{ share(popular_hits, cases) }} AS popular_hit_rate
