{# Leaves each basket unsorted, and its number to the table's rowid. For baskets of a usual length,
   list_position() removes repeats in a fifth of the time that hashing or sorting takes. #}
{% extends 'shared/mine/baskets.sql' %}

{% block gather %}list(codes.code){{ ' FILTER (WHERE %s)' % in_tail if in_tail }}{% endblock %}

{# The constant keeps integer tids from being grouped in a plain array, which only one thread would read out. #}
{% block transaction %}{{ super() }}{{ ", ''" if not source.text_tid }}{% endblock %}

{% block numbered %}
SELECT * REPLACE (
    CASE
        WHEN len(codes) > 500 THEN list_distinct(codes)
        ELSE list_filter(codes, lambda value, i: list_position(codes, value) = i)
    END AS codes
)
FROM lists
{{ 'ORDER BY segment_id' if segment == 'segment_id' }}
{% endblock %}
