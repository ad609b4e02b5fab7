{# Parquet files, matched by column name. `by_folder` makes a column of each folder named key=value.
   Where that would overwrite a column of the files, only those to be `added` are taken from the folders. #}
{% macro read(by_folder) -%}
read_parquet(
    [{{ paths | map('literal') | join(', ') }}],
    union_by_name = true{{ ', hive_partitioning = false' if not by_folder }}{{ ", filename = 'sqlminer_path'" if added or paths | length > 1 }}
)
{%- endmacro %}
{% if added %}
(
SELECT *{{ ' EXCLUDE (sqlminer_path)' if paths | length == 1 }}
FROM {{ read(false) }}
JOIN (SELECT DISTINCT sqlminer_path, {{ added | map('name') | join(', ') }} FROM {{ read(true) }}) USING (sqlminer_path)
) AS source
{% else %}
{{ read(by_folder) }}
{% endif %}
