{# Each measure of a rule, from the integers count, lhs_count, rhs_count and n. See docs/measures.md.
   fisher_p, improvement and value need more than one row, and have templates of their own. #}
{% from 'macros.sql' import share %}
{% set infinity = engine.real("'Infinity'") %}
{# How far the count is from what independence would give, times n. #}
{% set excess = '(count * n - lhs_count * rhs_count)' %}
{% set either = 'lhs_count + rhs_count - count' %}
{% set margins = 'nullif(%s * (n - lhs_count) * (n - rhs_count), 0)' % engine.real('lhs_count * rhs_count') %}
{% set agree = 'count * (n - (%s))' % either %}
{% set disagree = '(lhs_count - count) * (rhs_count - count)' %}

{% set formulas = {
    'support': share('count', 'n'),
    'confidence': share('count', 'lhs_count'),
    'lift': share('count * n', 'lhs_count * rhs_count'),
    'coverage': share('lhs_count', 'n'),
    'leverage': share(excess, 'n * n'),
    'conviction': 'CASE WHEN count = lhs_count THEN %s ELSE %s END'
        % (infinity, share('lhs_count * (n - rhs_count)', 'n * (lhs_count - count)')),
    'certainty': share(excess, 'nullif(lhs_count * (n - rhs_count), 0)'),
    'jaccard': share('count', either),
    'kulczynski': '(%s + %s) / 2' % (share('count', 'lhs_count'), share('count', 'rhs_count')),
    'cosine': share('count', 'sqrt(%s)' % engine.real('lhs_count * rhs_count')),
    'imbalance': share('abs(lhs_count - rhs_count)', either),
    'odds_ratio': 'CASE WHEN %s > 0 THEN %s WHEN %s > 0 THEN %s END'
        % (disagree, share(agree, disagree), agree, infinity),
    'phi': share(excess, 'sqrt(%s)' % margins),
    'chi_squared': 'n * %s * %s' % (engine.real(excess), share(excess, margins)),
    'zhang': share(excess, 'nullif(greatest(count * (n - lhs_count), lhs_count * (rhs_count - count)), 0)'),
    'added_value': share(excess, 'lhs_count * n'),
} %}
