{# Of the `first` rows of `table`, or of all: how many have all the `keys`, and how many of those repeat an earlier one. #}
{% set key = keys | map('name') | join(', ') %}
SELECT count(*), count(*) - count(DISTINCT ({{ key }}))
FROM (SELECT {{ key }} FROM {{ table }}{{ ' LIMIT %d' % first if first }})
WHERE {% for name in keys %}{{ name | name }} IS NOT NULL{{ ' AND ' if not loop.last }}{% endfor %}
