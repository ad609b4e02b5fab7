{# Reads baskets. About how many different pairs they have, going by one first item in every `sample`. #}
{% from 'mine/pairs.sql' import occurrences %}
SELECT count(DISTINCT pair) * {{ sample }} FROM {{ occurrences(tables.baskets, counting, sample) }} AS occurrences
