{# A condition: the `p` of a row of `tested` is within a `question`'s alpha, once that is adjusted for so many `tests`.
   The slack lets a p that equals alpha pass, although both are rounded. #}
{% macro is_significant(question, p, tested, tests=none) -%}
{% set alpha = engine.real((question.alpha * (1 + 1e-9)) | string | literal) %}
{% set tests = tests or '(SELECT count(%s) FROM %s)' % (p, tested) %}
{% if question.adjust == 'bh' %}
-- Benjamini-Hochberg: all rows up to the last whose p is within its rank's share of alpha.
{{ p }} <= (
    SELECT max({{ p }})
    FROM (SELECT {{ p }}, row_number() OVER (ORDER BY {{ p }} ASC) AS place FROM {{ tested }} WHERE {{ p }} <= {{ alpha }}) AS ranked
    WHERE {{ p }} * {{ tests }} <= {{ alpha }} * place
)
{%- else %}
{{ p }}{{ ' * ' ~ tests if question.adjust }} <= {{ alpha }}
{%- endif %}
{%- endmacro %}
