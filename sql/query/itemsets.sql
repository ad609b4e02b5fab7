{# A `run`'s itemsets as users see them: those that the `question` asks for, in any one `segment_id`, with an item
   of each of the `sets` and none that is `excluded`. Some columns read the `source`, and may be wanted only for the
   `first` so many by count. With no options, this is the view <run>_itemsets. #}
{% from 'macros.sql' import at_least, share %}
{% from 'mine/sides.sql' import has_each, has_none %}
{% from 'query/from_rows.sql' import from_rows %}
{% from 'query/items_of.sql' import decoded %}
{% macro passes(itemsets) -%}
    {{ at_least(itemsets ~ '.count', 'segments.n', question.min_support) if question.min_support else 'TRUE' }}
{%- endmacro %}
{% set conditions %}
        length BETWEEN {{ question.min_length or 1 }} AND {{ question.max_length or run.depth }}
        {% if run.targeted %}
        AND wanted
        {% endif %}
        {% if sets %}
        AND {{ has_each(run.tables, 'source', sets) }}
        {% endif %}
        {% if excluded %}
        AND {{ has_none(run.tables, 'source', excluded) }}
        {% endif %}
        {% if segment_id %}
        AND segment_id = {{ segment_id }}
        {% endif %}
        {% if question.closed %}
        AND NOT {{ engine.exists('links', {'links.subset_id': 'source.id', 'links.count': 'source.count'}) }}
        {% endif %}
        {% if question.maximal %}
        AND NOT {{ engine.exists('links', {'links.subset_id': 'source.id'}) }}
        {% endif %}
        {% if question.generators %}
        AND NOT {{ engine.exists('same_count', {'same_count.id': 'source.id'}) }}
        {% endif %}
{% endset %}
{% if first %}
{% set conditions %}{{ conditions }}        AND count >= (
            SELECT min(count)
            FROM (SELECT count FROM {{ run.tables.itemsets }} AS source WHERE {{ conditions | trim }} ORDER BY count DESC LIMIT {{ first }}) AS best
        )
{% endset %}
{% endif %}
WITH
{% if question.closed or question.maximal or question.generators %}
-- Counts only fall as an itemset grows, so it is enough to compare itemsets one item apart.
links AS (
    SELECT itemsets.id, itemsets.count, subset_id
    FROM {{ engine.unnest(run.tables.itemsets, subset_id='subsets') }} AS itemsets
    JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = itemsets.segment_id
    WHERE {{ passes('itemsets') }}
),
{% endif %}
{% if question.generators %}
same_count AS (
    SELECT links.id
    FROM links
    JOIN (
        SELECT id, count FROM {{ run.tables.itemsets }} AS itemsets
        UNION ALL
        SELECT -segment_id, n FROM {{ run.tables.segments }} AS segments
    ) AS subsets ON subsets.id = links.subset_id AND subsets.count = links.count
),
{% endif %}
{% if question.from_rows %}
targets AS {{ engine.shared() }}(SELECT id FROM {{ run.tables.itemsets }} AS source WHERE {{ conditions | trim }}),
{{ from_rows(run, source, [question.max_length or run.depth, run.depth] | min, question) }}

{% endif %}
decoded AS (
    {{ decoded(run, conditions | trim, ['segment_id', 'length', 'count']) | indent(4) }}
)
SELECT *
FROM (
    SELECT
        {{ 'segments.segment, ' if run.segmented }}decoded.items,
        decoded.length,
        decoded.count,
        {{ share('decoded.count', 'segments.n') }} AS support
        {%- for measure in question.from_rows %}, from_rows.{{ measure | name }}{% endfor %}{{ ', decoded.item_codes' if run.labelled }}
    FROM decoded
{% if question.from_rows %}
    JOIN from_rows ON from_rows.id = decoded.id
{% endif %}
    JOIN {{ run.tables.segments }} AS segments ON segments.segment_id = decoded.segment_id
    WHERE {{ passes('decoded') }}
) AS itemsets
{% if question.where %}
WHERE (
{{ question.where }}
)
{% endif %}
