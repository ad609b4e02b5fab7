{# What the layouts with a row a transaction share. Each fills the block `items` with an array of the
   row's items. Reads `relation`, which may be `numbered` already. Gives item and the `keys`, which map
   a name in the result to its column, or to none for the row number. #}
WITH sqlminer_baskets AS (
    SELECT
{% for key, column in keys.items() %}
        {{ column | name if column else 'sqlminer_row' }} AS {{ key | name }},
{% endfor %}
        {%+ block items required %}{% endblock %} AS sqlminer_items
{% include 'load/rows_where.sql' %}
)
SELECT {{ keys | map('name') | join(', ') }}, item
FROM {{ engine.unnest_or_null(
    'sqlminer_baskets', engine.mapped('sqlminer_items', engine.lower(engine.text('cell'))) if fold else 'sqlminer_items', 'item'
) }} AS lines
