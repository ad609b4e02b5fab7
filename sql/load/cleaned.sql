{# The `columns` of `query`. In those that are `mined`, NaN is missing, as it is in pandas, and padding goes. #}
SELECT
{% for column in columns %}
    {% set cell = column.name | name %}
    {% if column.name in mined and column.padded %}
    rtrim({{ cell }}) AS {{ cell }}{{ ',' if not loop.last }}
    {% elif column.name in mined and column.may_be_nan %}
    {{ engine.without_nan(cell) }} AS {{ cell }}{{ ',' if not loop.last }}
    {% else %}
    {{ cell }}{{ ',' if not loop.last }}
    {% endif %}
{% endfor %}
FROM (
{{ query }}
) AS source
