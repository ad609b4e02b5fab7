{# Reads the source. Writes segments: a row for each value of --by, or one for all, with its number of
   transactions (n), their sizes, and the count that is frequent in it. A segment too small to mine has no min_count. #}
{% from 'mine/source.sql' import rows %}
{% from 'macros.sql' import listed, whole %}
{% set support = settings.min_support %}
{# In a small segment a low count makes nearly every subset frequent, so only --min-count can ask for one. #}
{% set floor = handful if source.by and not settings.min_count else 1 %}
{% set segment = 'segment, ' if source.by else '' %}
WITH transactions AS (
    SELECT
        {{ segment }}count(*) AS row_count,
        count(item) AS size,
    {% if source.hashes_tids %}
        {{ engine.hash([listed('tid', source.tid | length)]) }} AS hash,
    {% endif %}
        {% for column in source.tid %}
        {% set tid = 'tid_' ~ loop.index %}
        {{ 'OR ' if not loop.first }}{{ engine.is_blank(tid) if column in source.text_tid else tid ~ ' IS NULL' }}
        {% endfor %}
            AS lacks_tid
    FROM (
{{ rows(source) }}
    ) AS source
    GROUP BY {{ segment }}{{ listed('tid', source.tid | length) }}
),
sizes AS (
    SELECT
        {{ segment }}CAST(count(*) FILTER (WHERE NOT lacks_tid) AS BIGINT) AS n,
    {% if source.hashes_tids %}
        count(DISTINCT hash) FILTER (WHERE NOT lacks_tid) AS hashes,
    {% endif %}
        sum(size) FILTER (WHERE NOT lacks_tid) AS lines,
        max(size) FILTER (WHERE NOT lacks_tid) AS largest,
    {% for size in (1, 5, 20) %}
        count(*) FILTER (WHERE size <= {{ size }} AND NOT lacks_tid) AS up_to_{{ size }},
    {% endfor %}
        CAST(coalesce(sum(row_count) FILTER (WHERE lacks_tid), 0) AS BIGINT) AS rows_without_tid
    FROM transactions
    {{ 'GROUP BY segment' if source.by }}
),
thresholds AS (
    SELECT
        *,
    {% if support %}
        -- support times n, rounded up
        CAST(greatest({{ settings.min_count or 1 }}, {{ engine.quotient(
            engine.wide('n') ~ ' * ' ~ whole(support.numerator) ~ ' + ' ~ whole(support.denominator - 1), whole(support.denominator)
        ) }}) AS BIGINT) AS threshold
    {% else %}
        CAST({{ settings.min_count or floor }} AS BIGINT) AS threshold
    {% endif %}
    FROM sizes
)
SELECT
    CAST({{ 'row_number() OVER (ORDER BY ' ~ engine.byte_order('segment') ~ ')' if source.by else 1 }} AS INTEGER) AS segment_id,
    {{ segment }}n,
    rows_without_tid,{{ ' hashes,' if source.hashes_tids }}
    lines, largest, up_to_1, up_to_5, up_to_20,
    CASE WHEN least(threshold, n) >= {{ floor }} THEN threshold END AS min_count
FROM thresholds
