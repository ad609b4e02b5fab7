{# The segments in which two tids have the same hash. #}
SELECT segment_id FROM {{ tables.segments }} AS segments WHERE hashes < n
