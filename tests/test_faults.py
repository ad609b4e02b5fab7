"""Real processes that are interrupted, killed, or run out of room. The source and the last run survive."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from conftest import SQLMINER

import sqlminer

ORDERS = "SELECT range // 12 AS tid, hash(range) % 60 AS item FROM range(1200000)"
ENDLESS = "SELECT range // 10 AS tid, range % 7 AS item FROM range(100000000000) WHERE range < 9999 OR hash(range) = 1"
# Runs the command, and says so once DuckDB is at work on the statement that copies the source.
TELLING = """
import sys, threading, time
from sqlminer.cli import main
from sqlminer.engines.duckdb import DuckDBEngine
create_work = DuckDBEngine.create_work
def tell(connection):
    while connection.query_progress() < 0:
        time.sleep(0.01)
    print("running", file=sys.stderr, flush=True)
def telling(engine, table, query):
    engine.run("SET enable_progress_bar = true", "SET enable_progress_bar_print = false")
    threading.Thread(target=tell, args=[engine.connection], daemon=True).start()
    return create_work(engine, table, query)
DuckDBEngine.create_work = telling
main()
"""
# Runs `mine`, and dies without warning just before the nth statement that holds the given text.
DYING = """
import os, sys, sqlminer
from sqlminer.engines.duckdb import DuckDBEngine
rows, left = DuckDBEngine.rows, [int(sys.argv[2])]
def dying(engine, sql):
    left[0] -= sys.argv[1] in sql
    if not left[0]:
        os.kill(os.getpid(), 9)
    return rows(engine, sql)
DuckDBEngine.rows = dying
sqlminer.mine("lines.csv", db="shop.duckdb", run="orders", min_count=1)
"""


def state():
    with duckdb.connect("shop.duckdb", read_only=True) as connection:
        queries = [
            "SELECT sum(hash(tid, item)) FROM orders",
            "FROM sqlminer.orders_itemsets ORDER BY ALL",
            "FROM sqlminer.runs",
            "SHOW ALL TABLES",
        ]
        return [connection.execute(query).fetchall() for query in queries]


@pytest.fixture
def before():
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(f"CREATE TABLE orders AS {ORDERS}")
    sqlminer.mine("shop.duckdb", min_support=0.1)
    return state()


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_a_statement_that_would_never_end(before, stop):
    command = [sys.executable, "-c", TELLING, "mine", "shop.duckdb", "--query", ENDLESS, "--run", "orders"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "running\n"
        process.send_signal(stop)
        try:
            assert "Traceback" not in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert state() == before


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize(
    ("text", "nth"), [("CREATE TEMP", 1), ("level_2", 1), ("CREATE TABLE", 3), ("VIEW", 5), ("COMMIT", 1)]
)
def test_a_kill_at_any_step_leaves_the_last_run_and_the_next_cleans_up(before, text, nth):
    Path("lines.csv").write_text("tid,item\n1,a\n1,b\n2,a\n")
    assert subprocess.run([sys.executable, "-c", DYING, text, str(nth)]).returncode == -signal.SIGKILL
    assert state() == before
    sqlminer.mine("shop.duckdb", min_support=0.1)
    assert sorted(path.name for path in Path().iterdir()) == ["lines.csv", "shop.duckdb"]


@pytest.mark.slow
def test_out_of_memory(cli, before):
    done = cli("mine", "shop.duckdb", "--min-count", "1000", "--memory-limit", "8MB", code=1)
    assert "--memory-limit" in done.stderr
    assert state() == before


@pytest.mark.slow
def test_a_full_disk(process, before):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = process("mine", "shop.duckdb", "--min-count", "300", code=1, preexec_fn=limit_file_size)
    assert "File too large" in done.stderr
    assert state() == before


@pytest.mark.slow
def test_a_read_only_file_can_be_asked_and_mined_into_another(before):
    Path("shop.duckdb").chmod(0o444)
    # Root may write anywhere, until it gives up that right.
    command = (
        ["setpriv", "--bounding-set=-dac_override", *SQLMINER] if Path("shop.duckdb").stat().st_uid == 0 else SQLMINER
    )
    refused = subprocess.run([*command, "mine", "shop.duckdb"], capture_output=True, text=True)
    assert refused.returncode == 1
    assert "read-only" in refused.stderr
    assert "--db" in refused.stderr
    for arguments in (
        ["mine", "shop.duckdb", "--min-support", "10%", "--db", "other.duckdb"],
        ["itemsets", "shop.duckdb"],
    ):
        assert subprocess.run([*command, *arguments], capture_output=True).returncode == 0
    assert state() == before
