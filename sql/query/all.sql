SELECT {{ columns | default(['*']) | join(', ') }} FROM {{ table }}{{ ' ORDER BY ' ~ order if order is defined }}
