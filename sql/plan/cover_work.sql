{# For whole and for projected covers: the item occurrences that building them reads, and the rows of
   covers that counting level 3 compares. #}
WITH triples AS {{ engine.shared() }}(
    SELECT a.segment_id, a.count, a.without_2 AS first_id, a.without_1 AS second_id, b.without_1 AS third_id
    FROM {{ tables.candidates_3 }} AS candidates
    JOIN {{ tables.level_2 }} AS a ON a.id = candidates.left_id
    JOIN {{ tables.level_2 }} AS b ON b.id = candidates.right_id
)
SELECT
    (
        SELECT sum(count) FROM {{ tables.level_1 }} AS items
        WHERE id IN (SELECT {{ engine.unnest(id=engine.array(['first_id', 'second_id', 'third_id'])) }} FROM triples)
    ) AS whole_occurrences,
    (SELECT sum(count) FROM {{ tables.level_1 }} AS items WHERE id IN (SELECT first_id FROM triples)) AS projected_occurrences,
    whole_comparisons,
    projected_comparisons
FROM (
    SELECT
        sum(least(triples.count, segments.n / {{ chunk_bits }} + 1)) AS whole_comparisons,
        sum(least(triples.count, firsts.count / {{ chunk_bits }} + 1)) AS projected_comparisons
    FROM triples
    JOIN {{ tables.level_1 }} AS firsts ON firsts.id = triples.first_id
    JOIN {{ tables.segments }} AS segments ON segments.segment_id = triples.segment_id
) AS totals
