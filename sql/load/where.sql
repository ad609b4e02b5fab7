{# A user's `where`, if there is one. It ends on its own line, since it may end with a comment. #}
{% if where %}
WHERE (
{{ where }}
)
{% endif %}
