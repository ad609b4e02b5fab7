{# A basket of thousands of items has millions of pairs. Such baskets are not expanded: each pair that
   is still of interest is looked up in them. #}
{% macro in_long_baskets(pairs, baskets, long_basket) %}

    WITH members AS {{ engine.shared() }}(
        SELECT basket, {{ engine.unnest(code='codes') }} FROM {{ baskets }} WHERE {{ engine.length('codes') }} > {{ long_basket }}
    )
    SELECT pairs.*, a.basket
    FROM {{ pairs }} AS pairs
    JOIN members AS a ON a.code = pairs.item_1
    WHERE EXISTS (SELECT 1 FROM members AS b WHERE b.basket = a.basket AND b.code = pairs.item_2)
{% endmacro %}
