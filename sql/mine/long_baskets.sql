{# A basket of thousands of items has millions of pairs. Such baskets are not expanded: each pair that
   is still of interest is looked up in them. #}
{% from 'mine/scan.sql' import scan %}

{# Whether a basket has at least k items, and is not one of those. #}
{% macro of_usual_length(k, counting) -%}
    {{ engine.length('codes') }} {{ 'BETWEEN %d AND %d' % (k, counting.long_basket) if counting.long_basket else '>= %d' % k }}
{%- endmacro %}

{% macro in_long_baskets(pairs, baskets, counting) %}

    WITH members AS {{ engine.shared() }}(
        SELECT basket, code
        FROM {{ engine.unnest(scan(baskets), where='%s > %d' % (engine.length('codes'), counting.long_basket), code='codes') }} AS members
    )
    SELECT pairs.*, a.basket
    FROM {{ pairs }} AS pairs
    JOIN members AS a ON a.code = pairs.item_1
    WHERE {{ engine.exists('members AS b', {'b.basket': 'a.basket', 'b.code': 'pairs.item_2'}) }}
{% endmacro %}
