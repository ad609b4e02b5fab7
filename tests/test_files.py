"""No file is lost: not a database that is in use, and not one that rows were read from."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from csv import reader
from pathlib import Path
from threading import Barrier, Event

import duckdb
import pytest
from oracle import TEXTBOOK

import sqlminer
from sqlminer import SqlminerError, UsageError

LINES = "tid,item\n1,a\n1,b\n2,a\n2,b\n"


def is_locked(path):
    """Whether another process is kept from writing."""
    code = f"import fcntl; fcntl.lockf(open({path!r}, 'r+b'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    return subprocess.run([sys.executable, "-c", code], capture_output=True).returncode != 0


def calls(path):
    yield lambda: sqlminer.open(path).rules().fetch()
    yield lambda: sqlminer.runs(path).fetch()
    yield lambda: sqlminer.mine(path, query="SELECT 1 AS tid, 2 AS item")
    yield lambda: sqlminer.mine(TEXTBOOK, db=path)
    yield lambda: sqlminer.mine(TEXTBOOK, labels=path)
    yield lambda: sqlminer.mine(TEXTBOOK).rules().write(path, "csv")


@pytest.mark.sampled
@pytest.mark.parametrize("path", ["shop.duckdb", "shop.db"])
@pytest.mark.parametrize("attached", [False, True])
@pytest.mark.slow
def test_the_callers_lock_on_a_database_is_kept(path, attached):
    sqlminer.mine(TEXTBOOK, min_count=2, db=path)
    with duckdb.connect().execute(f"ATTACH '{path}'") if attached else duckdb.connect(path):
        for call in calls(path):
            with suppress(SqlminerError):
                call()
            assert is_locked(path)
    assert not is_locked(path)


def test_the_callers_lock_on_a_sqlite_file_is_kept():
    connection = sqlite3.connect("shop.db", isolation_level=None)
    connection.executescript("CREATE TABLE orders AS SELECT 1 AS tid, 2 AS item; BEGIN IMMEDIATE")
    assert sqlminer.mine("shop.db").transactions == 1
    assert is_locked("shop.db")
    connection.close()


@pytest.mark.slow
def test_threads_mine_into_one_new_file_while_others_fail_and_read():
    start = Barrier(6)

    def work(number):
        start.wait(timeout=60)
        if number < 2:
            with pytest.raises(SqlminerError):
                sqlminer.mine([], db="shared.duckdb")
            return
        for _ in range(2):
            sqlminer.mine(TEXTBOOK, min_count=2, max_length=2, db="shared.duckdb", run=f"run_{number}")
            assert len(sqlminer.open("shared.duckdb", f"run_{number}").itemsets()) == 11

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert sorted(row.run for row in sqlminer.runs("shared.duckdb")) == ["run_2", "run_3", "run_4", "run_5"]
    assert [path.name for path in Path().iterdir()] == ["shared.duckdb"]


def test_a_failed_run_leaves_a_new_file_that_someone_else_has_opened():
    others = []

    def join_and_fail(level):
        others.append(duckdb.connect("new.duckdb"))
        raise InterruptedError

    with pytest.raises(InterruptedError):
        sqlminer.mine(TEXTBOOK, db="new.duckdb", progress=join_and_fail)
    others[0].execute("CREATE TABLE kept AS SELECT 42").close()
    with duckdb.connect("new.duckdb") as connection:
        assert connection.execute("FROM kept").fetchall() == [(42,)]


def test_a_writer_waits_for_a_reader_in_another_thread():
    sqlminer.mine(TEXTBOOK, min_count=2, db="book.duckdb")
    rows, started = iter(sqlminer.open("book.duckdb").itemsets()), Event()
    next(rows)
    with ThreadPoolExecutor() as pool:
        mined = pool.submit(lambda: started.set() or sqlminer.mine(TEXTBOOK, min_count=3, db="book.duckdb"))
        started.wait()
        assert len(list(rows)) == 12
        assert mined.result().min_count == 3


@pytest.mark.sampled
@pytest.mark.sampled
@pytest.mark.parametrize(
    ("setup", "options"),
    [
        ("CREATE VIEW orders AS FROM 'x.csv'", {}),
        ("CREATE VIEW inner_view AS FROM x.csv; CREATE VIEW orders AS FROM inner_view", {"table": "orders"}),
        ("CREATE MACRO rows_of() AS TABLE FROM read_csv('*.csv')", {"query": "FROM rows_of()"}),
        ("SELECT 1", {"query": "FROM read_csv(['x.csv'])"}),
        ("SELECT 1", {"query": "FROM read_csv('x' || '.' || 'csv')"}),
        ("SELECT 1", {"query": "FROM query('FROM ''x.csv''')"}),
        ("CREATE TABLE orders AS FROM 'x.csv'", {"where": "tid IN (SELECT tid FROM 'x.csv')"}),
    ],
    ids=["view", "views", "macro", "query", "worked out", "in text", "where"],
)
@pytest.mark.parametrize("db", [None, "copy.duckdb"])
@pytest.mark.slow
def test_a_file_that_sql_reads_is_not_overwritten(setup, options, db):
    Path("x.csv").write_text(LINES)
    duckdb.connect("shop.duckdb").execute(setup).close()
    sqlminer.mine("shop.duckdb", min_count=1, db=db, **options)
    stored = db or "shop.duckdb"
    run = sqlminer.open(stored)
    for result in (run.rules(), run.levels(), run.compare(run, run), sqlminer.runs(stored)):
        with pytest.raises(UsageError, match="not overwritten"):
            result.write("x.csv")
    assert Path("x.csv").read_text() == LINES
    for _ in range(2):
        run.rules().write("rules.json")


def test_another_runs_source_and_a_questions_own_files_are_not_overwritten():
    for name in ("x.csv", "y.csv", "z.csv"):
        Path(name).write_text(LINES)
    sqlminer.mine("x.csv", db="shop.duckdb")
    run = sqlminer.mine("y.csv", db="shop.duckdb")
    for result, name in ((run.rules(), "x.csv"), (run.rules(where="count IN (SELECT tid FROM 'z.csv')"), "z.csv")):
        with pytest.raises(UsageError, match="not overwritten"):
            result.write(name)


@pytest.mark.slow
@pytest.mark.sampled
@pytest.mark.parametrize("piped", [False, True])
def test_standard_input_is_not_overwritten(process, piped):
    Path("x.csv").write_text(LINES)
    with Path("x.csv").open() as file:
        process("mine", "-", "-o", "x.csv", code=2, **{"input": LINES} if piped else {"stdin": file})
    process("mine", "-", "-o", "rules.csv", input=LINES)
    process("rules", "baskets.duckdb", "-o", "x.csv", code=2)
    assert Path("x.csv").read_text() == LINES


@pytest.mark.slow
def test_with_a_pipe_behind_it_a_run_still_replaces_its_own_answers(cli):
    cli("mine", "-", input=LINES)
    run = sqlminer.open("baskets.duckdb")
    for ending in ("csv", "json", "jsonl", "parquet", "txt", "graphml", "pmml") * 2:
        run.rules().write(f"rules.{ending}")
    assert Path("rules.csv").read_text().startswith("lhs,rhs")


def test_databases_and_read_only_files_are_not_overwritten():
    sqlite3.connect("s.db").execute("CREATE TABLE kept (x)").connection.close()
    Path("locked.csv").write_text("kept")
    Path("locked.csv").chmod(0o444)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for name, reason in (("s.db", "a database"), ("s.db-wal", "a database"), ("locked.csv", "read-only")):
        with pytest.raises(UsageError, match=reason):
            sqlminer.mine(TEXTBOOK).rules().write(name, "csv")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_script_does_not_overwrite_what_it_reads(cli):
    Path("x.csv").write_text(LINES)
    cli(
        "script",
        "--engine",
        "duckdb",
        "--query",
        "FROM 'x.csv'",
        "--min-count",
        1,
        "--max-length",
        2,
        "-o",
        "x.csv",
        code=2,
    )
    assert Path("x.csv").read_text() == LINES


def test_replacing_a_run_is_said(cli):
    Path("x.csv").write_text(LINES)
    assert "Replaced" not in cli("mine", "x.csv").stderr
    Path("x.csv").write_text(LINES + "3,a\n")
    assert "which had 2 transactions" in cli("mine", "x.csv").stderr


@pytest.mark.parametrize("name", ["md:shop", "md:shop?motherduck_token=hunter2", "ducklake:meta.duckdb", ":memory:a"])
def test_a_database_elsewhere_is_not_made_a_local_file(name):
    for call in (lambda: sqlminer.mine(TEXTBOOK, db=name), lambda: sqlminer.open(name)):
        with pytest.raises(UsageError, match="pass a connection") as refusal:
            call()
        assert "hunter2" not in str(refusal.value)
    assert list(Path().iterdir()) == []


def test_an_encrypted_database_is_not_called_corrupt():
    with duckdb.connect() as connection:
        # Without an extension, DuckDB encrypts only with this setting.
        connection.execute("SET force_mbedtls_unsafe = 'true'; ATTACH 'secret.duckdb' (ENCRYPTION_KEY 'k')")
    with pytest.raises(SqlminerError, match="it is encrypted"):
        sqlminer.open("secret.duckdb")
    shutil.copy(__file__, "clock.duckdb")
    with pytest.raises(SqlminerError, match="not a DuckDB database"):
        sqlminer.open("clock.duckdb")


def test_a_source_is_kept_after_its_folder_moves_and_behind_an_iterator():
    Path("old").mkdir()
    Path("old/x.csv").write_text(LINES)
    sqlminer.mine("old/x.csv", db="old/x.duckdb")
    Path("old").rename("new")
    with Path("new/x.csv").open() as file:
        for run in (sqlminer.open("new/x.duckdb"), sqlminer.mine(reader(file), layout="baskets")):
            with pytest.raises(UsageError, match="not overwritten"):
                run.rules().write("new/x.csv")


def test_the_callers_lock_is_kept_through_a_hard_link():
    sqlminer.mine(TEXTBOOK, min_count=2, db="a.duckdb")
    Path("b.duckdb").hardlink_to("a.duckdb")
    with duckdb.connect("a.duckdb"):
        assert len(sqlminer.open("b.duckdb").itemsets()) == 13
        assert is_locked("a.duckdb")
