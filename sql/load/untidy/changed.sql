{# On how many lines the `changes` are, and the commonest of them. #}
SELECT sum(lines) OVER (), typed, meant FROM ({{ changes }}) ORDER BY lines DESC, typed LIMIT 1
