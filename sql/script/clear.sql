{# Makes room for a script's run. #}
{{ engine.drop_own_views(catalogue, run, views) }}
{% for table in tables %}
{{ engine.drop('TABLE', table) }};
{% endfor %}
