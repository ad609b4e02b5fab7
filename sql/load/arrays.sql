{# A JSON array on each line of `path`, as one column `cells` of text. #}
read_json(
    {{ path | literal }}, format = 'newline_delimited', records = false, hive_partitioning = false,
    columns = {'cells': 'VARCHAR[]'}
)
