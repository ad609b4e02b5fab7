{# For whole and for projected covers: the item occurrences that building them reads, and the rows of
   covers that counting level 3 compares. #}
WITH triples AS {{ engine.shared() }}(
    SELECT segment_id, lowest_subset_count AS count, item_1 AS first_id, item_2 AS second_id, item_3 AS third_id
    FROM {{ tables.candidates_3 }} AS candidates
    WHERE needs_counting
)
SELECT
    (
        SELECT sum(count) FROM {{ tables.level_1 }} AS items
        WHERE id IN (SELECT item FROM {{ engine.unnest('triples', item=engine.array(['first_id', 'second_id', 'third_id'])) }} AS members)
    ) AS whole_occurrences,
    (SELECT sum(count) FROM {{ tables.level_1 }} AS items WHERE id IN (SELECT first_id FROM triples)) AS projected_occurrences,
    whole_comparisons,
    projected_comparisons
FROM (
    SELECT
        sum(least(triples.count, {{ engine.quotient('segments.n', chunk_bits) }} + 1)) AS whole_comparisons,
        sum(least(triples.count, {{ engine.quotient('firsts.count', chunk_bits) }} + 1)) AS projected_comparisons
    FROM triples
    JOIN {{ tables.level_1 }} AS firsts ON firsts.id = triples.first_id
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = triples.segment_id
) AS totals
