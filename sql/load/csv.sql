{# Text files with one cell for each of `names` on every row. Nothing is sniffed, typed or skipped. #}
read_csv(
    [{{ paths | map('literal') | join(', ') }}],
    columns = { {% for name in names %}{{ name | literal }}: 'VARCHAR'{{ ', ' if not loop.last }}{% endfor %} },
    delim = {{ delimiter | literal }}, quote = {{ quote | literal }}, escape = {{ quote | literal }}, skip = {{ skip }}, header = false,
    auto_detect = false, strict_mode = true, hive_partitioning = false{{ ", filename = 'sqlminer_path'" if paths | length > 1 }}
)
