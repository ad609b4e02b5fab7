{# The ids of what the rules of one `side` are made of, unless they have `twins` on the other. #}
SELECT id FROM (
{{ side.run.render('query/rule_parts', selection=side.selection) }}
) AS parts
WHERE NOT {{ engine.exists('(\n%s\n) AS twins' % twins, {'id_' ~ side.name: 'parts.id'}) }}
