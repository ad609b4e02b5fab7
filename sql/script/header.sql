{# The top of a stand-alone script. Names go through tojson, so that none can end a comment. #}
-- Frequent itemsets of up to {{ settings.max_length }} items{{ ', and their rules,' if settings.rules }} by Apriori. Written by sqlminer {{ version }}.
--
-- It leaves run {{ run | tojson }} in schema {{ schema | tojson }}: the views <run>_itemsets, <run>_rules,
-- <run>_levels, <run>_level_K and <run>_candidates_K. Running it again replaces them.
--
{{ engine.script_start() }}
