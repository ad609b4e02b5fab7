{# Parquet files, matched by column name. #}
read_parquet([{{ paths | map('literal') | join(', ') }}], union_by_name = true)
