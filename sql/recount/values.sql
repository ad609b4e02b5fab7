{# Each value of the `source`, in any segment and on any side, with its number of rows. #}
{% from 'mine/source.sql' import rows %}
{% set key = 'segment, ' * (not not source.by) ~ 'later, ' * source.later ~ 'item' %}
SELECT {{ key }}, count(*) AS row_count
FROM (
{{ rows(source) }}
) AS source
GROUP BY {{ key }}
