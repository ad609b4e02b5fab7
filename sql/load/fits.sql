{# For each (column, spelling) of `candidates`: is every cell of `relation` so spelled, or `missing`?
   Then, for each of `quantities`: how many cells are zero or less? Asking here spares the file a scan. #}
{% import 'load/spellings.sql' as spellings %}
SELECT
{% for column, spelling in candidates %}
{% set cell = column | name %}
    bool_and(CASE
{% if spelling.type == 'BIGINT' %}
        {# Most quantities are one digit, and need no pattern. #}
        WHEN strlen({{ cell }}) = 1 AND {{ cell }} BETWEEN '0' AND '9' THEN true
{% endif %}
        WHEN regexp_full_match({{ cell }}, {{ (' *(?:%s) *' % spelling.pattern) | literal }})
            THEN {{ spellings.convert(spelling, cell) ~ ' IS NOT NULL' if spelling.is_time else 'true' }}
        ELSE trim({{ cell }}) IN ({{ (missing + [column]) | map('literal') | join(', ') }})
    END){{ ',' if quantities or not loop.last }}
{% endfor %}
{% for column, spelling in quantities %}
    count(CASE WHEN {{ spellings.convert(spelling, column | name) }} <= 0 THEN 1 END){{ ',' if not loop.last }}
{% endfor %}
FROM {{ relation }}
