{# The catalogue: a row a run. `store` names its tables, and `details` says how to read its source again.
   One that `is_log` is only ever added to, and numbers its entries. #}
{% set text = engine.text_type() %}
CREATE TABLE IF NOT EXISTS {{ runs }} (
    run {{ text }}{{ engine.primary_key() }},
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
    details {{ text }}{{ ',\n    entry BIGINT' if is_log }}
) {{ engine.catalogue_options(mark) }}
