{# The rows of level_k that have an item of each of the `sets`, and none of the sets that they should be `without`. #}
{% from 'macros.sql' import listed %}
{% from 'mine/sides.sql' import codes_of %}
{% set level = tables['level_' ~ k] %}
{% set members = engine.unnest(level, code=engine.array([listed('item', k)])) %}
SELECT *
FROM {{ level }} AS itemsets
WHERE TRUE
{% for items in sets + without %}
    AND {{ 'NOT ' if items in without }}{{ engine.exists(members ~ ' AS members', {'members.id': 'itemsets.id'}, 'code IN ' ~ codes_of(tables, items)) }}
{% endfor %}
