{# The number of a basket is its rowid, and those of a segment are neighbours. #}
{% extends 'shared/mine/masks/unmasked.sql' %}
{% block basket %}{% endblock %}
{% block order %}{{ 'ORDER BY first_code' if source.by }}{% endblock %}
