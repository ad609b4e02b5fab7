{# Text files whose rows have any number of cells, as one array `cells` a row. Only lines with a
   quote take the slow way round, through patterns. #}
{% set line = "replace(line, chr(9), ' ')" if delimiter == ' ' else 'line' %}
{% set cells %}
CASE
        WHEN NOT contains(line, '"') THEN string_split({{ line }}, {{ delimiter | literal }})
        WHEN regexp_full_match({{ delimiter | literal }} || {{ line }}, {{ ('(?:' ~ cell ~ ')*') | literal }}) THEN list_transform(
            regexp_extract_all({{ delimiter | literal }} || {{ line }}, {{ cell | literal }}, 1),
            lambda cell: CASE WHEN trim(cell) LIKE '"%' THEN replace(trim(cell)[2:-2], '""', '"') ELSE cell END
        )
        ELSE error('a quote is left open')
    END
{%- endset %}
(
SELECT
    {{ "list_filter(%s, lambda cell: cell <> '')" % cells if delimiter == ' ' else cells }} AS cells
FROM read_csv(
    [{{ paths | map('literal') | join(', ') }}],
    columns = {'line': 'VARCHAR'}, delim = chr(1) || chr(2), quote = '', escape = '', skip = {{ skip }},
    header = false, auto_detect = false, strict_mode = false, hive_partitioning = false
)
WHERE ltrim(line, {{ (' \t"' ~ delimiter) | literal }}) <> ''
)
