{# At most `limit` rows of a `query`, in one of the three ways that databases have of saying so. #}
SELECT {{ 'TOP %d ' % limit if way == 'top' }}* FROM (
{{ query }}
) sampled{{ {'limit': ' LIMIT %d' % limit, 'fetch': ' FETCH FIRST %d ROWS ONLY' % limit, 'top': ''}[way] }}
