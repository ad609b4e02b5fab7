{# Text files whose rows have any number of cells, as a row number and an array `cells`. Only lines with
   a quote take the slow way round, through the pattern `cell`. The lines of the title and the header are
   `above`. They go by their text, since `skip` miscounts under the only new_line that suits all endings. #}
{% set gap, mark, path = delimiter | literal, quote | literal, ', sqlminer_path' if paths | length > 1 else '' %}
(
{# Numbering runs on one thread. Storing the lines lets the rest run on all of them. #}
WITH lines AS MATERIALIZED (
    SELECT row_number() OVER () AS sqlminer_row, line{{ path }}
    FROM (
{% if delimiter == ' ' %}
        SELECT trim(replace(line, chr(9), ' ')) AS line{{ path }}
{% else %}
        SELECT CASE WHEN suffix(line, {{ gap }}) THEN rtrim(line, {{ gap }}) ELSE line END AS line{{ path }}
{% endif %}
        FROM read_csv(
            [{{ paths | map('literal') | join(', ') }}],
            columns = {'line': 'VARCHAR'}, delim = '', quote = '', escape = '', new_line = '\n',
            header = false, auto_detect = false, strict_mode = false, hive_partitioning = false{{ ", filename = 'sqlminer_path'" if paths | length > 1 }}
        )
{% if above %}
        WHERE line NOT IN ({{ above | map('literal') | join(', ') }})
{% endif %}
    )
    WHERE ltrim(line, {{ (' \t' ~ quote ~ delimiter) | literal }}) <> ''
)
SELECT
    sqlminer_row{{ path }},
    CASE
        WHEN NOT contains(line, {{ mark }}){{ " AND NOT contains(line, '  ')" if delimiter == ' ' }} THEN string_split(line, {{ gap }})
        WHEN regexp_full_match({{ gap }} || line, {{ ('(?:%s)*' % cell) | literal }}) THEN list_transform(
            regexp_extract_all({{ gap }} || line, {{ cell | literal }}, 1),
            lambda cell: CASE WHEN prefix(trim(cell), {{ mark }}) THEN replace(trim(cell)[2:-2], {{ (quote * 2) | literal }}, {{ mark }}) ELSE cell END
        )
        ELSE error('a quote is left open')
    END AS cells
FROM lines
)
