"""Mining in a PostgreSQL that others are using: their locks, roles, publications, poolers and encodings."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import oracle
import pytest
from oracle import TEXTBOOK, itemsets_of, random_baskets
from servers import PASSWORD, Warehouse, pgbouncer, pgbouncer_program, postgres_programs, wait_for

import sqlminer
from sqlminer import SqlminerError
from sqlminer.store import publishing

psycopg = pytest.importorskip("psycopg", reason="needs the postgres extra")


class Stop(Exception):
    pass


def run_script(url, **options):
    Path("mine.sql").write_text(sqlminer.script(engine="postgres", max_length=3, **options))
    client = [postgres_programs() / "psql", url, "-v", "ON_ERROR_STOP=1", "-f", "mine.sql"]
    assert not subprocess.run(client, capture_output=True, text=True).stderr


def role(postgres, postgres_url, name, *grants):
    """The URL of a new role."""
    name = f"{name}_{postgres.schema}"
    postgres.run(f"CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'", *(f"GRANT {grant} TO {name}" for grant in grants))
    return postgres_url.replace("owner", name)


@contextmanager
def own_database(postgres, postgres_url, options=""):
    postgres.connection.execute(f"CREATE DATABASE {postgres.schema} {options}")
    url = f"{postgres_url.rpartition('/')[0]}/{postgres.schema}"
    with psycopg.connect(url, autocommit=True) as connection:
        yield Warehouse(connection), url


@pytest.mark.parametrize("by_script", [False, True], ids=["mine", "script"])
def test_an_open_reader_is_waited_for_and_no_reader_is_stalled_or_killed(postgres, postgres_url, by_script):
    table, schema = postgres.load_baskets(TEXTBOOK), postgres.schema
    mine = run_script if by_script else sqlminer.mine
    mine(postgres_url, table=table, schema=schema, min_count=2)
    with psycopg.connect(postgres_url) as dashboard, ThreadPoolExecutor() as pool:
        dashboard.execute(f"SELECT * FROM {schema}.{table}_rules")
        mining = pool.submit(mine, postgres_url, table=table, schema=schema, min_count=3)
        wait_for(lambda: postgres.engine.rows("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
        postgres.connection.execute("SET lock_timeout = '20s'")
        assert len(postgres.select(f"{table}_rules")) == 16
        assert len(dashboard.execute(f"SELECT * FROM {schema}.{table}_itemsets").fetchall()) == 13
        assert not mining.done()
        dashboard.commit()
        mining.result()
    assert len(postgres.select(f"{table}_itemsets")) == 6


def test_a_reader_that_never_leaves_is_named_and_nothing_changes(postgres, postgres_url, monkeypatch):
    monkeypatch.setattr(publishing, "LEAST_PATIENCE_SECONDS", 1)
    table = postgres.load_baskets(TEXTBOOK)
    postgres.mine(table, min_count=2)
    before = postgres.relations()
    with psycopg.connect(postgres_url) as dashboard:
        dashboard.execute(f"SELECT * FROM {postgres.schema}.{table}_level_2")
        with pytest.raises(SqlminerError, match=f"process {dashboard.info.backend_pid}"):
            postgres.mine(table, min_count=3)
        with pytest.raises(SqlminerError, match="being read"):
            sqlminer.drop(postgres.connection, table, schema=postgres.schema)
    assert postgres.relations() == before
    assert postgres.select("runs", "itemsets") == [(13,)]
    assert "pg_temp" not in {r.schema for r in postgres.engine.relations()}


@pytest.mark.parametrize("may_use_temp", [True, False])
def test_the_source_is_free_once_copied_and_the_copy_is_private_and_goes(postgres, postgres_url, may_use_temp):
    with own_database(postgres, postgres_url) as (admin, url):
        table, schema = admin.load_baskets(TEXTBOOK), admin.schema
        aisles = admin.load([(1, "dairy")], ("item", "aisle"))
        miner = role(admin, url, "miner", f"ALL ON SCHEMA {schema}", f"SELECT ON {table}, {aisles}")
        admin.run(f"ALTER DEFAULT PRIVILEGES FOR ROLE miner_{schema} GRANT SELECT ON TABLES TO PUBLIC")
        admin.run(f"REVOKE TEMPORARY ON DATABASE {postgres.schema} FROM PUBLIC" * (not may_use_temp))
        copies = "SELECT has_table_privilege('public', oid, 'SELECT') FROM pg_class WHERE relname ~ '^transactions_'"

        def look(level):
            admin.run(f"LOCK TABLE {table}, {aisles} NOWAIT")
            assert admin.engine.rows(copies) == [(False,)]
            raise Stop

        with psycopg.connect(miner) as connection, pytest.raises(Stop):
            sqlminer.mine(connection, table=table, hierarchy=aisles, schema=schema, min_count=2, progress=look)
        assert admin.engine.rows(copies) == []

        def die(level):
            admin.run(f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE usename = 'miner_{schema}'")

        with pytest.raises(SqlminerError, match="was lost"):
            sqlminer.mine(miner, table=table, schema=schema, min_count=2, progress=die)
        assert len(admin.engine.rows(copies)) == (not may_use_temp)
        sqlminer.mine(miner, table=table, schema=schema, min_count=2).close()
        assert admin.engine.rows(copies) == []


def test_two_roles_share_a_schema_and_readers_keep_their_grants(postgres, postgres_url):
    table, schema = postgres.load_baskets(TEXTBOOK), postgres.schema
    rights, options = (f"USAGE, CREATE ON SCHEMA {schema}", f"SELECT ON {table}"), {"table": table, "schema": schema}
    first, second = (role(postgres, postgres_url, name, *rights) for name in ("first", "second"))
    sqlminer.mine(first, min_count=2, **options).close()
    with sqlminer.mine(second, min_count=3, **options) as run:
        assert run.name == f"{table}_2"
    with pytest.raises(SqlminerError, match="another role"):
        sqlminer.mine(second, min_count=3, run=table, **options)
    with pytest.raises(SqlminerError, match="another role"):
        sqlminer.drop(second, table, schema=schema)
    with pytest.raises(SqlminerError, match=f'GRANT SELECT, INSERT, DELETE ON "{schema}"."runs"'):
        sqlminer.mine(role(postgres, postgres_url, "late", *rights), min_count=2, **options)

    reader = role(
        postgres, postgres_url, "reader", f"USAGE ON SCHEMA {schema}", f"SELECT ON ALL TABLES IN SCHEMA {schema}"
    )
    run_script(second, min_count=3, run="scripted", **options)
    with pytest.raises(SqlminerError, match="SELECT on its tables"):
        sqlminer.open(second, table, schema=schema).itemsets().fetch()
    sqlminer.refresh(postgres.connection, table, schema=schema)
    assert len(postgres.select(f"{table}_itemsets")) == 13
    sqlminer.mine(first, min_count=4, **options).close()
    with sqlminer.open(reader, table, schema=schema) as run:
        assert itemsets_of(run.itemsets()) == oracle.frequent(TEXTBOOK, 4)


@pytest.mark.parametrize("has_key", [True, False], ids=["new catalogue", "old catalogue"])
def test_all_tables_are_in_a_publication(postgres, postgres_url, has_key):
    with own_database(postgres, postgres_url) as (shop, url):
        table = shop.load_baskets(TEXTBOOK)
        shop.mine(table, min_count=2)
        shop.run("CREATE PUBLICATION everything FOR ALL TABLES")
        shop.run(f"ALTER TABLE {shop.schema}.runs DROP CONSTRAINT runs_pkey" * (not has_key))
        for _ in range(2):
            shop.mine(table, min_count=3).recommend(table=table, into="offers")
            run_script(url, table=table, schema=shop.schema, min_count=4, run="scripted")
        sqlminer.drop(shop.connection, table, schema=shop.schema)
        assert shop.select("runs", "run") == [("scripted",)]


def test_a_script_runs_again_under_a_view_and_with_other_columns(postgres, postgres_url):
    table, schema = postgres.load_baskets(TEXTBOOK), postgres.schema
    run_script(postgres_url, table=table, schema=schema, min_count=2, by="tid % 2")
    run_script(postgres_url, table=table, schema=schema, min_count=2)
    postgres.run(f"CREATE VIEW {schema}.dashboard AS SELECT count(*) FROM {schema}.{table}_itemsets")
    before = postgres.relations()
    run_script(postgres_url, table=table, schema=schema, min_count=3, where="'$do$ $view$' <> ''")
    assert postgres.select("dashboard") == [(6,)]
    assert postgres.relations() == before


def test_behind_a_pooler_that_shares_connections(postgres, postgres_url):
    if not pgbouncer_program():
        pytest.skip("needs PgBouncer (Debian: apt install pgbouncer)")
    baskets = random_baskets(1, 200, items=6)
    table, expected = postgres.load_baskets(baskets), oracle.frequent(baskets, 9)

    def work(name):
        with sqlminer.mine(url, table=table, schema=postgres.schema, run=name, min_count=9) as run:
            assert run.validate(table=table).fetch()
            return [itemsets_of(run.itemsets()) for _ in range(5)]

    with pgbouncer(postgres_url) as url, ThreadPoolExecutor() as pool:
        assert list(pool.map(work, "abcd")) == [[expected] * 5] * 4
        with psycopg.connect(url, autocommit=True) as client:
            left = "SELECT (SELECT count(*) FROM pg_cursors), count(*), current_setting('jit')"
            left += " FROM pg_class WHERE relnamespace = pg_my_temp_schema()"
            assert [client.execute(left, prepare=False).fetchone() for _ in range(2)] == [(0, 0, "on")] * 2


@pytest.mark.parametrize("encoding", ["WIN1251", "SQL_ASCII"])
def test_a_database_that_is_not_in_unicode(postgres, postgres_url, encoding):
    with own_database(postgres, postgres_url, f"ENCODING {encoding} TEMPLATE template0") as (shop, url):
        baskets = [["хлеб", "чай"], ["хлеб", "чай", "сыр"], ["хлеб"]]
        table, before = shop.load_baskets(baskets), shop.connection.info.encoding
        for source in (shop.connection, url):
            for db in (None, ":memory:"):
                run = sqlminer.mine(source, table=table, min_support=0.5, db=db)
                assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 2)
                assert run.rules(lhs="чай", measures="all").to_arrow()["rhs"].to_pylist() == [["хлеб"]]
        assert shop.connection.info.encoding == before


def test_the_sql_that_sqlminer_adds_is_ascii():
    from sqlminer.engines.dialects import TEMPLATES

    outside_comments = (
        re.sub(r"\{#.*?#\}", "", path.read_text(), flags=re.DOTALL) for path in TEMPLATES.rglob("*.sql")
    )
    assert all(text.isascii() for text in outside_comments)
