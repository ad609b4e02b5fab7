{# A `relation` over several `paths` has each row's in sqlminer_path. In place of that, this gives the file's number
   if it is to be `numbered`, and the one of the `names` as filename if there are any. #}
{% set number = 'list_position([%s], sqlminer_path)' % paths | map('literal') | join(', ') if paths | length > 1 else '1' %}
(
SELECT
    *{{ ' EXCLUDE (sqlminer_path)' if paths | length > 1 }},
{% if names %}
    [{{ names | map('literal') | join(', ') }}][{{ number }}] AS filename,
{% endif %}
{% if numbered %}
    {{ number }} AS sqlminer_file,
{% endif %}
FROM {{ relation }}
) AS source
