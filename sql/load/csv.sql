{# Text files with one cell for each of `names` on every row. Nothing is sniffed, typed or skipped. #}
read_csv(
    [{{ paths | map('literal') | join(', ') }}],
    columns = { {% for name in names %}{{ name | literal }}: 'VARCHAR'{{ ', ' if not loop.last }}{% endfor %} },
    delim = {{ delimiter | literal }}, quote = '"', escape = '"', skip = {{ skip }}, header = false,
    auto_detect = false, strict_mode = true, hive_partitioning = false
)
