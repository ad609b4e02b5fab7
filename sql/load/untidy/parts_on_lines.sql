{# The `relation`, with a line break in the lists of a `column` for each separator between the two groups of `gap`. #}
(
SELECT * REPLACE (regexp_replace({{ column | name }}, {{ gap | literal }}, '\1' || chr(10) || '\2', 'g') AS {{ column | name }})
FROM {{ relation }}
) AS source
