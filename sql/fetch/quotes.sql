{# Gives 1 if these are the database's quotes for names. #}
SELECT {{ 'one' | name }} FROM (SELECT 1 AS {{ 'one' | name }}) probe
