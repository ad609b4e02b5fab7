{# Rewrites hierarchy, so that a name of `child` that is under several of `parent` has its parent in brackets. #}
{% set own, above = engine.spelling(child | name), "nullif(trim(%s), '')" % engine.spelling(parent | name) %}
SELECT
{% for column in columns %}
    {% if column == child %}
    CASE
        WHEN trim({{ own }}) <> '' AND min({{ above }}) OVER (PARTITION BY {{ own }}) <> max({{ above }}) OVER (PARTITION BY {{ own }})
            THEN {{ own }} || coalesce(' (' || {{ above }} || ')', '')
        ELSE {{ own }}
    END AS
    {%- endif %} {{ column | name }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ tables.hierarchy }} AS hierarchy
