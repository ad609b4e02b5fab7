{# The rows of `query`, each with the item of `run` that its `column` means. That is the item with this very
   text as a value, or else as a label, or else the only one whose text differs in nothing that matters. #}
{% from 'names/keys.sql' import key, name_in %}
{% from 'names/patterns.sql' import before %}
{% set tables = run.tables %}
WITH sqlminer_known AS {{ engine.shared() }}(
    SELECT {{ engine.spelling('source_item') }} AS name, identity, 2 AS preference FROM ({{ run.sql }}) AS items
{% if run.labelled %}
    UNION SELECT {{ engine.spelling('item') }}, identity, 3 FROM ({{ run.sql }}) AS items
{% endif %}
{% if 'spellings' in tables %}
    UNION SELECT spelling, {{ engine.spelling('item') }}, 1 FROM {{ tables.spellings }} AS spellings
{% endif %}
{% if 'lineage' in tables %}
    UNION SELECT item, item, 1 FROM {{ tables.lineage }} AS lineage
{% endif %}
{% if run.roll_up %}
{% set ending = (' (no %s)' % run.roll_up) | literal %}
    UNION
    SELECT {{ before('identity', ending) }}, identity, 1
    FROM ({{ run.sql }}) AS items
    WHERE {{ before('identity', ending) }} || {{ ending }} = identity
{% endif %}
)
SELECT given.*, {{ 'coalesce(sqlminer_exact, sqlminer_alike)' if run.ignores else 'sqlminer_exact' }} AS sqlminer_item
FROM (
    SELECT *, {{ name_in(column) }} AS sqlminer_name
    FROM (
{{ query }}
    ) AS source
) AS given
LEFT JOIN (
    SELECT name AS sqlminer_known_as, identity AS sqlminer_exact
    FROM (SELECT *, row_number() OVER (PARTITION BY name ORDER BY preference ASC, identity ASC) AS place FROM sqlminer_known) AS ranked
    WHERE place = 1
) AS exact ON sqlminer_known_as = given.sqlminer_name
{% if run.ignores %}
LEFT JOIN (
    SELECT sqlminer_key, min(identity) AS sqlminer_alike
    FROM (SELECT {{ key('name', run.ignores) }} AS sqlminer_key, identity FROM sqlminer_known) AS plain
    GROUP BY sqlminer_key
    HAVING min(identity) = max(identity)
) AS alike ON sqlminer_key = CASE WHEN sqlminer_known_as IS NULL THEN {{ key('given.sqlminer_name', run.ignores) }} END
{% endif %}
