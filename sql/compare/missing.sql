{# The ids of what the rules of one `side` are made of, unless they have `twins` on the other. #}
SELECT id FROM (
{{ side.run.render('query/rule_parts', selection=side.selection) }}
) AS parts
WHERE NOT EXISTS (SELECT 1 FROM (
{{ twins }}
) AS twins WHERE id_{{ side.name }} = parts.id)
