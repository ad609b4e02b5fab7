{# As names/ignored.sql, for a column of an unknown type. CONCAT keeps its collation, and makes text of a type that
   would refuse the twins. It would end the fixed width of one that `is_padded`. #}
{% extends 'names/ignored.sql' %}
{% block twin %}{{ column | name if is_padded else "CONCAT(%s, '')" % column | name }}{% endblock %}
