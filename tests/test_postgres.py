"""What is particular to PostgreSQL: roles, passwords, transactions and cancelling."""

import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import oracle
import pytest
from conftest import SQLMINER
from oracle import TEXTBOOK, itemsets_of
from servers import PASSWORD, Warehouse, free_port, wait_for

import sqlminer
from sqlminer import SqlminerError

psycopg = pytest.importorskip("psycopg", reason="needs the postgres extra")


def test_a_role_needs_only_select_and_create_and_a_reader_less(postgres, postgres_url, cli):
    table, schema = postgres.load_baskets(TEXTBOOK), postgres.schema
    postgres.engine.run(
        f"CREATE ROLE miner LOGIN PASSWORD '{PASSWORD}'; CREATE ROLE reader LOGIN PASSWORD '{PASSWORD}'",
        "REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC; ALTER ROLE reader SET default_transaction_read_only = on",
        f"CREATE SCHEMA {schema}; GRANT USAGE, CREATE ON SCHEMA {schema} TO miner",
        f"GRANT SELECT ON {table} TO miner, reader",
    )
    miner, reader = (postgres_url.replace("owner", role) for role in ("miner", "reader"))
    assert "--db FILE" in cli("mine", reader, "--table", table, code=1).stderr
    mined = cli("mine", miner, "--table", table, "--min-count", "2", "--schema", schema)
    copied = cli("mine", reader, "--table", table, "--min-count", "2", "--db", "copy.duckdb")
    postgres.engine.run(
        f"GRANT USAGE ON SCHEMA {schema} TO reader; GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO reader"
    )
    question = ["--min-confidence", "0.1", "--non-redundant", "--format", "csv"]
    assert cli("rules", reader, "--schema", schema, *question).stdout == cli("rules", "copy.duckdb", *question).stdout

    stored = [
        postgres.select("runs"),
        sqlminer.open("copy.duckdb").stored.record,
        cli("sql", reader, "--schema", schema).stdout,
    ]
    assert PASSWORD not in repr([mined.stderr, copied.stderr, stored])


@pytest.mark.parametrize("password", ["wr0ng", "wr0ng@wr0ng", "wr0ng/wr0ng", "wr0ng%zz", "1234/wr0ng"])
def test_a_password_is_never_repeated(postgres_url, cli, password):
    done = cli("mine", postgres_url.replace(PASSWORD, password), code=1 if password == "wr0ng" else 2)
    assert done.stderr.startswith("Error: ")
    assert "wr0ng" not in done.stderr


def test_libpq_variables_and_a_server_that_is_not_there(postgres, process):
    info = postgres.connection.info
    variables = {
        "PGHOST": info.host,
        "PGPORT": str(info.port),
        "PGUSER": "owner",
        "PGPASSWORD": PASSWORD,
        "PGDATABASE": "postgres",
    }
    assert json.loads(process("runs", "postgresql://", "--format", "json", env=os.environ | variables).stdout) == []
    assert "Cannot connect" in process("runs", f"postgresql://127.0.0.1:{free_port()}/x", code=1).stderr


def test_the_callers_transaction_and_settings_are_as_they_were(postgres, postgres_url):
    with psycopg.connect(postgres_url, row_factory=psycopg.rows.dict_row) as connection:
        caller = Warehouse(connection)
        table = postgres.load_baskets(TEXTBOOK)
        assert len(list(caller.mine(table, min_count=2).itemsets())) == 13
        assert connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE

        connection.execute(f"SET LOCAL work_mem = '3MB'; DELETE FROM {table} WHERE tid > 0")
        before = connection.execute("SHOW ALL").fetchall()
        with pytest.raises(SqlminerError, match="division by zero"):
            caller.mine(table, min_count=1, where="1 / tid > 0")
        assert caller.mine(table, min_count=1).transactions == 1
        assert connection.execute("SHOW ALL").fetchall() == before
        connection.rollback()
        assert caller.select("runs", "transactions") == [(9,)]


def test_two_runs_at_once_each_see_one_snapshot(postgres, postgres_url):
    table, both_mining = (
        postgres.load_baskets(TEXTBOOK),
        Barrier(2, action=lambda: postgres.engine.run(f"DELETE FROM {table}")),
    )

    def mine(where):
        def progress(level):
            both_mining.wait(timeout=60)

        return sqlminer.mine(
            postgres_url,
            table=table,
            where=where,
            min_count=2,
            max_length=2,
            schema=postgres.schema,
            progress=progress,
        )

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(mine, ["tid >= 0", "tid > -1"]))
    assert {run.name for run in runs} == {table, f"{table}_2"}
    for run in runs:
        with run:
            assert itemsets_of(run.itemsets()) == oracle.frequent(TEXTBOOK, 2, max_length=2)


@pytest.mark.parametrize("fault", ["interrupt", "disconnect"])
def test_a_fault_ends_the_statement_and_leaves_the_last_run(postgres, postgres_url, fault):
    postgres.mine(postgres.load_baskets(TEXTBOOK), min_count=2, run="kept")
    before = postgres.relations()
    slow = "SELECT g AS tid, g AS item FROM generate_series(1, 100000) AS g WHERE g < 90000 OR pg_sleep(1) IS NOT NULL"

    def sleeping():
        return postgres.engine.rows("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")

    command = [*SQLMINER, "mine", postgres_url, "--query", slow, "--run", "kept", "--schema", postgres.schema]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        [(backend,)] = wait_for(sleeping)
        if fault == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            postgres.engine.run(f"SELECT pg_terminate_backend({backend})")
        said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said
    assert process.returncode == 130 if fault == "interrupt" else "connection to PostgreSQL was lost" in said
    wait_for(lambda: not sleeping())
    assert postgres.relations() == before
    assert len(postgres.select("kept_itemsets")) == 13


def test_mining_again_keeps_the_views_that_others_built(postgres):
    table = postgres.load_baskets(TEXTBOOK)
    postgres.mine(table, min_count=2)
    postgres.engine.run(
        f"CREATE VIEW {postgres.schema}.dashboard AS SELECT count(*) FROM {postgres.schema}.{table}_itemsets"
    )
    postgres.mine(table, min_count=3)
    assert postgres.select("dashboard") == [(6,)]


def test_numbers_of_any_size_are_numbers(postgres):
    rows = "(1, 1.5::numeric, 1::numeric), (1, 2, -1)"
    postgres.engine.run(f"CREATE TABLE sizes AS SELECT * FROM (VALUES {rows}) AS lines (tid, item, quantity)")
    run = postgres.mine("sizes", min_count=1)
    assert "Left out 1 line" in run.notes[0]
    assert run.level(1).to_arrow()["item_1"].to_pylist() == ["1.5"]
