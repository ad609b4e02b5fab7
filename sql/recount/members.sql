{# Reads given. Writes members: those of the `candidates` that a given itemset has. Each is a value of the source, in
   any segment, with the code that it is counted as and its number of rows. Values and codes may be many to many. #}
SELECT * FROM (
{{ candidates }}
) AS candidates
WHERE code IN (SELECT last_item FROM {{ tables.given }} AS given WHERE length = 1)
