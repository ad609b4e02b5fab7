ALTER TABLE {{ table }} DROP COLUMN sqlminer_file
