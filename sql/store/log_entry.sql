{# The next entry of the catalogue's `log`: a run's `row`, or else word that the run of this `name` was dropped. #}
INSERT INTO {{ log }}{{ ' (run, entry)' if not row }}
SELECT {{ 'entered.*' if row else name | literal }}, (SELECT coalesce(max(entry), 0) + 1 FROM {{ log }})
{% if row %}
FROM (
{{ row }}
) AS entered
{% endif %}
