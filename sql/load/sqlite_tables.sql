{# Runs in SQLite: its tables and views, as (schema, name, kind, comment). #}
SELECT 'main', name, upper(type), NULL
FROM sqlite_master
WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'
ORDER BY name
