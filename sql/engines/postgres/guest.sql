{# What keeps a run out of others' way, for a live run and a script alike. See ../standard.sql for what each does. #}

{# A block of PL/pgSQL. Names are inside it, so its quotes are ones that it does not hold. #}
{% macro _do(tag='do') -%}
{% set body = caller() %}
{% set quote = namespace(text='$%s$' % tag) %}
{% for _ in range(body.count('$')) if quote.text in body %}{% set quote.text = quote.text[:-1] ~ '_$' %}{% endfor %}
{{ 'DO ' if tag == 'do' }}{{ quote.text }}
{{ body | trim }}
{{ quote.text }}
{%- endmacro %}
{% macro _found(relation) %}to_regclass({{ relation | literal }}){% endmacro %}
{% macro _all_found(relations) %}
    {% for some in relations | batch(2) %}
        {% for relation in some %}{{ _found(relation) }}{{ ', ' if not loop.last }}{% endfor %}{{ ',' if not loop.last }}
    {% endfor %}
{% endmacro %}
{% set _grantee = "CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END" %}

{# Runs each statement that the caller's query gives. #}
{% macro _each_of() -%}
{% set query = caller() %}
{% call _do() %}
DECLARE statement TEXT;
BEGIN
    FOR statement IN
    {{ query | trim }}
    LOOP EXECUTE statement; END LOOP;
END
{% endcall %}
{%- endmacro %}

{% macro take_turn(schema) %}SELECT pg_advisory_xact_lock(hashtext('sqlminer'), hashtext({{ schema | literal }})){% endmacro %}

{# Readers queue behind a lock that is waited for. So each try ends before one of them could be killed for deadlock,
   and the next comes only once those who were in the way have left. #}
{% macro wait_for_readers(relations, seconds) -%}
{% if relations %}
{% call _do() %}
DECLARE
    wanted REGCLASS[] := array_remove(ARRAY[
{{ _all_found(relations) }}
    ], NULL);
    usual_timeout TEXT := current_setting('lock_timeout');
    longest_try INTERVAL := least(CAST(current_setting('deadlock_timeout') AS INTERVAL), '1 second') * 0.8;
    this_try INTERVAL := longest_try / 8;
    give_up TIMESTAMPTZ := clock_timestamp() + INTERVAL '{{ seconds }} seconds';
    deadline TIMESTAMPTZ;
    each REGCLASS;
    readers TEXT[];
    sessions TEXT;
BEGIN
    LOOP
        BEGIN
            deadline := clock_timestamp() + this_try;
            -- The busiest come first, one right after another, so that few readers slip in between.
            FOR each IN
                SELECT one FROM unnest(wanted) AS one
                JOIN pg_class ON pg_class.oid = one
                ORDER BY relkind = 'v' DESC, one = ANY (ARRAY(SELECT relation FROM pg_locks WHERE relation IS NOT NULL)) DESC, random()
            LOOP
                PERFORM set_config('lock_timeout', greatest(1, round(1000 * extract(EPOCH FROM deadline - clock_timestamp()))) || 'ms', true);
                EXECUTE format('LOCK TABLE %s', each);
            END LOOP;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            this_try := least(2 * this_try, longest_try);
            readers := NULL;
        END;
        LOOP
            SELECT array_agg(virtualtransaction), string_agg(DISTINCT CAST(pid AS TEXT), ', ') INTO readers, sessions
            FROM pg_locks
            WHERE relation = ANY (wanted) AND pid IS DISTINCT FROM pg_backend_pid()
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                AND (readers IS NULL OR virtualtransaction = ANY (readers));
            IF clock_timestamp() > give_up THEN
                RAISE lock_not_available USING MESSAGE = 'What this would replace was being read for all of {{ seconds }} seconds'
                    || coalesce(' (process ' || sessions || ')', '') || ', so it stays as it was. Try again once those readers pause.';
            END IF;
            PERFORM pg_sleep(0.2);
            EXIT WHEN readers IS NULL;
        END LOOP;
    END LOOP;
    PERFORM set_config('lock_timeout', usual_timeout, true);
END
{% endcall %}
{% endif %}
{%- endmacro %}

{# Replacing keeps a view's grants and dependants, but cannot change its columns. #}
{% macro replace_view(view, query, mark) -%}
{% call _do() %}
DECLARE statement TEXT := {% call _do('view') %}{{ engine.create('VIEW', view, query, mark, replace=true) }}{% endcall %};
BEGIN
    EXECUTE statement;
EXCEPTION WHEN invalid_table_definition THEN
    DROP VIEW {{ view }};
    EXECUTE statement;
END
{% endcall %}
{%- endmacro %}

{# A table in a publication needs a key for that, or else to be told to do without. #}
{% macro allow_deletes(table) -%}
{% call _each_of() %}
    SELECT format('SET LOCAL lock_timeout = 500; ALTER TABLE %s REPLICA IDENTITY FULL; SET LOCAL lock_timeout = %L', CAST(oid AS REGCLASS), current_setting('lock_timeout'))
    FROM pg_class
    WHERE oid = {{ _found(table) }} AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE')
        AND NOT EXISTS (SELECT 1 FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)
        AND EXISTS (SELECT 1 FROM pg_publication_tables WHERE tablename = relname)
{% endcall %}
{%- endmacro %}

{% macro share_catalogue(runs) -%}
{% call _each_of() %}
    SELECT format('GRANT SELECT, INSERT, DELETE ON %s TO %s', CAST(pg_class.oid AS REGCLASS), {{ _grantee }})
    FROM pg_class
    JOIN pg_namespace ON pg_namespace.oid = relnamespace, aclexplode(coalesce(nspacl, acldefault('n', nspowner))) AS makers
    WHERE pg_class.oid = {{ _found(runs) }} AND pg_has_role(relowner, 'USAGE') AND privilege_type = 'CREATE' AND grantee <> relowner
        AND NOT EXISTS (SELECT 1 FROM aclexplode(relacl) AS has WHERE has.grantee = makers.grantee AND has.privilege_type = 'DELETE')
{% endcall %}
{%- endmacro %}

{% macro copy_grants(pairs) -%}
{% call _each_of() %}
    SELECT format('GRANT SELECT ON %s TO %s', successor, {{ _grantee }})
    FROM (VALUES
    {% for old, new in pairs %}
        ({{ _found(old) }}, {{ _found(new) }}){{ ',' if not loop.last }}
    {% endfor %}
    ) AS pairs (earlier, successor)
    JOIN pg_class ON pg_class.oid = earlier, aclexplode(relacl)
    WHERE privilege_type = 'SELECT' AND grantee <> relowner
{% endcall %}
{%- endmacro %}

{% macro hand_over(relations, like) -%}
{% call _each_of() %}
    SELECT format('ALTER TABLE %s OWNER TO %s', CAST(own.oid AS REGCLASS), CAST(model.relowner AS REGROLE))
    FROM pg_class AS own, pg_class AS model
    WHERE model.oid = {{ _found(like) }} AND own.relowner <> model.relowner AND own.oid IN (
{{ _all_found(relations) }}
    )
{% endcall %}
{%- endmacro %}

{# IF NOT EXISTS would ask for the right to make it, even where it is there. #}
{% macro create_schema(schema) -%}
{% call _each_of() %}
    SELECT {{ ('CREATE SCHEMA ' ~ schema) | literal }} WHERE to_regnamespace({{ schema | literal }}) IS NULL
{% endcall %}
{%- endmacro %}

{% macro mark_if_new(table, mark) -%}
{% call _each_of() %}
    SELECT {{ engine.mark('TABLE', table, mark) | literal }} WHERE obj_description({{ _found(table) }}, 'pg_class') IS NULL
{% endcall %}
{%- endmacro %}

{# A run at work has a lock on each of its own. #}
{% macro sweep(schema) -%}
{% call _do() %}
DECLARE each REGCLASS;
BEGIN
    FOR each IN
        SELECT oid FROM pg_class
        WHERE relnamespace = to_regnamespace({{ schema | name | literal }}) AND pg_has_role(relowner, 'USAGE')
            AND obj_description(oid, 'pg_class') = 'sqlminer copy'
    LOOP
        BEGIN
            EXECUTE format('LOCK TABLE %s NOWAIT; DROP TABLE %1$s', each);
        EXCEPTION WHEN lock_not_available OR undefined_table THEN NULL;
        END;
    END LOOP;
END
{% endcall %}
{%- endmacro %}

{# Only the end of a transaction lets go of a lock. The next begins at once, so that a pooler keeps the connection. #}
{% macro release(copies) -%}
{% call _each_of() %}
    SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', CAST(oid AS REGCLASS), {{ _grantee }})
    FROM pg_class, aclexplode(relacl)
    WHERE oid IN (
{{ _all_found(copies) }}
    ) AND grantee <> relowner
{% endcall %};
{% for copy in copies %}
{{ engine.mark('TABLE', copy, "'sqlminer copy'") }};
{% endfor %}
COMMIT AND CHAIN;
LOCK TABLE {{ copies | join(', ') }} IN ACCESS SHARE MODE;
{{ engine.tune() }}
{%- endmacro %}
