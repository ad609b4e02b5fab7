{# The rules or itemsets of a `query` that has these `columns`, under mlxtend's names, then any `further` ones.
   It runs in DuckDB, whatever the run's engine. #}
{% from 'macros.sql' import listed, share %}
{% from 'query/measures.sql' import formulas %}
{# Where a measure is undefined, mlxtend gives 0. Representativity is the share of rows with no missing value. #}
{% set theirs = {
    'antecedents': 'lhs',
    'consequents': 'rhs',
    'antecedent support': 'coverage',
    'consequent support': share('rhs_count', 'n'),
    'support': 'support',
    'confidence': 'confidence',
    'lift': 'lift',
    'representativity': engine.real(1),
    'leverage': 'leverage',
    'conviction': 'conviction',
    'zhangs_metric': 'coalesce(%s, 0)' % formulas.zhang,
    'jaccard': formulas.jaccard,
    'certainty': 'coalesce(%s, 0)' % formulas.certainty,
    'kulczynski': formulas.kulczynski,
} if 'lhs' in columns else {
    'support': 'support',
    'itemsets': 'items' if 'items' in columns else '[%s]' % listed('item', columns.index('count') - ('segment' in columns)),
} %}
SELECT
{% for name, value in theirs.items() %}
    {{ value }} AS {{ name | name }},
{% endfor %}
{% for name in further if name not in theirs %}
    {{ name | name }},
{% endfor %}
FROM (
    SELECT
        *,
    {% if 'lhs' in columns %}
        {# A double has digits enough to give back the integers that it was made from. #}
        round(count / support)::BIGINT AS n,
        round(count / confidence)::BIGINT AS lhs_count,
        round(count / support * confidence / lift)::BIGINT AS rhs_count,
    {% endif %}
    FROM (
{{ query }}
    )
)
