{# A JSON array on each line of the `paths`, as one column `cells` of text. #}
read_json(
    [{{ paths | map('literal') | join(', ') }}], format = 'newline_delimited', records = false, hive_partitioning = false,
    columns = {'cells': 'VARCHAR[]'}{{ ", filename = 'sqlminer_path'" if paths | length > 1 }}
)
