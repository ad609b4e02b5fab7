{# Reads the `source`. Writes orders: each transaction with its `customer` and its earliest `time`. One whose rows
   name several customers has a row for each. #}
{% from 'macros.sql' import listed %}
{% from 'mine/source.sql' import rows %}
{% from 'names/keys.sql' import key as key_of %}
{% set key = ('segment, ' if source.by else '') ~ listed('tid', source.tid | length) %}
WITH orders AS (
    SELECT
        {{ key }}, customer,
        min(min(placed)) OVER (PARTITION BY {{ key }}) AS placed,
        count(customer) OVER (PARTITION BY {{ key }}) AS customers,
        sum(count(*) FILTER (WHERE is_odd)) OVER (PARTITION BY {{ key }}) AS odd_times
    FROM (
        SELECT
            {{ key }},
            CASE WHEN NOT {{ engine.is_blank('whose') }} THEN whose END AS customer,
        {% if time.kind == 'text' %}
            {% set text = 'trim(%s)' % engine.spelling('placed') %}
            {% set is_number = engine.matches(text, '^[0-9]{1,20}$') %}
            CASE
                WHEN {{ is_number }} THEN lpad({{ text }}, 20, '0')
                WHEN {{ engine.matches(text, ':[0-9.]+(Z|[-+][0-9:]+)$') }} THEN {{ key_of(text, ['time']) }}
                ELSE nullif({{ text }}, '')
            END AS placed,
            {{ text }} <> '' AND NOT {{ is_number }}
                AND NOT {{ engine.matches(text, '^[0-9]{4}[-/][0-9]{2}([-/][0-9]{2}([ T][0-9]{2}:[0-9]{2}(:[0-9.]+(Z|[-+][0-9:]+)?)?)?)?$') }} AS is_odd
        {% else %}
            placed,
            FALSE AS is_odd
        {% endif %}
        FROM (
{{ rows(source, others={'whose': customer, 'placed': time.name}) }}
        ) AS source
    ) AS lines
    GROUP BY {{ key }}, customer
)
SELECT * FROM {{ engine.numbered('orders', 'number') }} AS orders WHERE customer IS NOT NULL OR customers = 0
