{# An itemset's cover has a bit for each transaction that holds it, in rows of (id, chunk, w0, w1 …).
   A chunk whose words are all zero is left out. `words` is a power of two. #}

{# w0, w1 … #}
{% macro columns(prefix, count) %}{% for i in range(count) %}{{ prefix }}{{ i }} {% endfor %}{% endmacro %}

{# The itemsets that level k counts its candidates from: only these need covers. #}
{% macro parents(candidates, k) -%}
    SELECT parent FROM {{ engine.unnest(
        candidates, where='needs_counting', parent=engine.array(['without_%d' % (k - 1), 'without_%d' % k])
    ) }} AS parents
{%- endmacro %}

{# The covers of those `itemsets` that meet a `condition`, from the `covers` of their `left` and `right` parents. #}
{% macro intersections(itemsets, condition, left, right, covers, words) -%}
SELECT *
FROM (
    SELECT
        itemsets.id AS id,
        a.chunk AS chunk,
    {% for w in range(words) %}
        {{ engine.bit_and('a.w%d' % w, 'b.w%d' % w) }} AS w{{ w }}{{ ',' if not loop.last }}
    {% endfor %}
    FROM {{ itemsets }} AS itemsets
    JOIN {{ covers }} AS a ON a.id = itemsets.{{ left }}
    JOIN {{ covers }} AS b ON b.id = itemsets.{{ right }} AND b.chunk = a.chunk
    WHERE {{ condition }}
) AS intersected
WHERE {{ engine.bit_or(columns('w', words).split()) }} <> 0
{%- endmacro %}

{# Covers from a relation of (id, word, bits), in which `word` numbers the words of a cover. #}
{% macro chunks(relation, words) -%}
{% set chunk = engine.shift_right('word', words.bit_length() - 1) %}
SELECT
    id,
    {{ chunk }} AS chunk,
{% for w in range(words) %}
    {{ engine.bit_or_agg('CASE WHEN %s = %d THEN bits ELSE 0 END' % (engine.bit_and('word', words - 1), w)) }} AS w{{ w }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ relation }} AS words
GROUP BY id, {{ chunk }}
{%- endmacro %}

{# Covers from a relation of (id, position). #}
{% macro pack(positions, words) -%}
{% set word = engine.shift_right('position', 6) %}
{% set gathered -%}
(
    SELECT id, {{ word }} AS word, {{ engine.bit_or_agg(engine.bit(engine.bit_and('position', 63))) }} AS bits
    FROM {{ positions }}
    GROUP BY id, {{ word }}
)
{%- endset %}
{{ chunks(gathered, words) }}
{%- endmacro %}

{# The reverse, for `covers` of one word a row: each byte that has bits looks up their places. #}
{% macro unpack(covers) -%}
{% set bytes = [] %}
{% for start in range(0, 64, 8) %}{% set _ = bytes.append('CAST(%s AS INTEGER)' % engine.bit_and(engine.shift_right('w0', start), 255)) %}{% endfor %}
SELECT id, chunk * 64 + start + place AS position
FROM {{ engine.streamed(engine.unnest(covers, byte=engine.array(bytes), start=engine.array(range(0, 64, 8)))) }} AS bytes
JOIN (
    SELECT CAST(byte AS INTEGER) AS byte, place
    FROM {{ engine.unnest(engine.unnest('(SELECT 1 AS one)', byte=engine.series(1, 255)), place=engine.array(range(8))) }} AS bits
    WHERE {{ engine.bit_and(engine.shift_right('byte', 'place'), 1) }} = 1
) AS places ON places.byte = bytes.byte
{%- endmacro %}
