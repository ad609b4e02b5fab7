{# The catalogue: a row a run. `store` names its tables, and `details` says how to read its source again. #}
{% set text = engine.text_type() %}
CREATE TABLE IF NOT EXISTS {{ runs }} (
    run {{ text }},
    transactions BIGINT,
    items BIGINT,
    min_count BIGINT,
    itemsets BIGINT,
    rules BIGINT,
    source {{ text }},
    settings {{ text }},
    time {{ engine.timestamp_type() }},
    format_version INTEGER,
    store {{ text }},
    details {{ text }}
) {{ engine.catalogue_options(mark) }}
