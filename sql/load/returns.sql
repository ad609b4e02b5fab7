{# How many order lines of `query` have a `quantity` of zero or less. #}
SELECT count(*) FROM ({{ query }}) AS order_lines WHERE {{ quantity | name }} <= 0
