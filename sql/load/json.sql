{# JSON or JSON Lines files, typed from all their rows or else by `types`. Given their `columns`, those of
   mixed type become text, and a `wrapper` such as {"orders": [...]} is opened. #}
(
{% if wrapper %}
SELECT unnest({{ wrapper | name }}, max_depth := {{ depth }}){{ ' AS items' if depth == 1 }}{{ ', sqlminer_path' if has_path }}
{% else %}
SELECT
{% for column in columns %}
    {% set cell = column.name | name %}
    {% if column.duckdb_type == 'JSON' %}
    {{ engine.json_text(cell) }} AS {{ cell }},
    {% elif column.duckdb_type in ('VARCHAR[]', 'JSON[]') %}
    {% set text = engine.json_text('cell') if column.duckdb_type == 'JSON[]' else 'cell' %}
    {{ engine.mapped(cell, "nullif(trim(%s), '')" % text) }} AS {{ cell }},
    {% else %}
    {{ cell }},
    {% endif %}
{% else %}
    *
{% endfor %}
{% endif %}
{% if relation %}
FROM {{ relation }}
{% else %}
FROM read_json(
    [{{ paths | map('literal') | join(', ') }}],
{% if types %}
    columns = { {% for name, type in types.items() %}{{ name | literal }}: {{ type | literal }}{{ ', ' if not loop.last }}{% endfor %} },
    format = 'auto', records = {{ 'false' if types | list == ['json'] else 'true' }},
{% else %}
    sample_size = -1, union_by_name = true, map_inference_threshold = -1, field_appearance_threshold = 0,
{% endif %}
    hive_partitioning = false{{ ", filename = 'sqlminer_path'" if paths | length > 1 }}
)
{% endif %}
) AS source
