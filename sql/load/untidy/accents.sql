{# Texts with each accent as one character, which is Unicode's form NFC. Spaces that cannot be seen become plain ones
   or go, if that makes one text of two. #}
{% extends 'load/untidy/changes.sql' %}
{% block suspects %}strlen(typed) > length(typed){% endblock %}
{% block changes %}
, changed AS MATERIALIZED (
    SELECT *, nfc_normalize(typed) AS composed, trim(translate(composed, chr(160) || chr(8239) || chr(8203) || chr(65279), '  ')) AS plain
    FROM texts
    WHERE plain <> typed
)
SELECT
    typed,
    CASE WHEN plain IN (SELECT {{ column | name }} FROM {{ table }} SEMI JOIN changed ON changed.plain = {{ column | name }}) THEN plain ELSE composed END AS meant,
    lines
FROM changed
WHERE meant <> typed
{% endblock %}
