{# Each measure of a rule, from the integers count, lhs_count, rhs_count and n. See docs/measures.md.
   fisher_p, improvement, value and distinct need more than one row, and have templates of their own. #}
{% from 'macros.sql' import share %}
{% set infinity = engine.real("'Infinity'") %}
{# How far the count is from what independence would give, times n. #}
{% set excess = '(count * n - lhs_count * rhs_count)' %}
{% set either = 'lhs_count + rhs_count - count' %}
{% set margins = 'nullif(%s * (n - lhs_count) * (n - rhs_count), 0)' % engine.real('lhs_count * rhs_count') %}
{% set agree = 'count * (n - (%s))' % either %}
{% set disagree = '(lhs_count - count) * (rhs_count - count)' %}

{# An end of Wilson's 95% interval for the share a / b. #}
{% macro wilson(a, sign, b) -%}
    {% set bound = '(%s + 1.920729410347062 %s 1.959963984540054 * sqrt(%s + 0.960364705173531)) / (%s + 3.841458820694124)'
        % (engine.real(a), sign, share('%s * (%s - %s)' % (a, b, a), b), engine.real(b)) %}
    {{- 'CASE WHEN %s = %s THEN 1 ELSE %s END' % (a, b, bound) if sign == '+' else bound }}
{%- endmacro %}
{# Lift is a ratio of two shares. On a log scale, their distances to the ends of their intervals add as squares. #}
{% macro lift_bound(sign, other_sign) -%}
    {{ share('count * n', 'lhs_count * rhs_count') }} * exp({{ sign }}sqrt(
        power(ln({{ wilson('count', sign, 'lhs_count') }} * lhs_count / count), 2)
        + power(ln({{ wilson('rhs_count', other_sign, 'n') }} * n / rhs_count), 2)
    ))
{%- endmacro %}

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
    'confidence_low': wilson('count', '-', 'lhs_count'),
    'confidence_high': wilson('count', '+', 'lhs_count'),
    'lift_low': lift_bound('-', '+'),
    'lift_high': lift_bound('+', '-'),
    'new_support': share('new_count', 'nullif(new_n, 0)'),
    'new_confidence': share('new_count', 'nullif(new_lhs_count, 0)'),
    'new_lift': share('new_count * new_n', 'nullif(new_lhs_count * new_rhs_count, 0)'),
} %}
