{# Writes given: the `wanted` ids among a `run`'s itemsets of up to `depth` items, and all that they are counted from.
   An itemset is counted from two parents: its prefix, and the sibling that lacks its last item but one. #}
WITH
wanted AS {{ engine.shared() }}(
{{ wanted }}
),
{% for k in range(depth, 0, -1) %}
given_{{ k }} AS {{ engine.shared() }}(
    SELECT id, length, last_item, prefix_id, {{ engine.element('subsets', [k - 1, 1] | max) }} AS sibling_id
    FROM {{ run.tables.itemsets }} AS itemsets
    WHERE length = {{ k }} AND id IN (
        SELECT id FROM wanted
    {% if not loop.first %}
        UNION ALL
        SELECT parent FROM {{ engine.unnest('given_%d' % (k + 1), parent=engine.array(['prefix_id', 'sibling_id'])) }} AS parents
    {% endif %}
    )
){{ ',' if not loop.last }}
{% endfor %}
{% for k in range(1, depth + 1) %}
SELECT * FROM given_{{ k }}{{ ' UNION ALL' if not loop.last }}
{% endfor %}
