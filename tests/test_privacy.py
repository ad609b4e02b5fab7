"""Private things do not travel: rows to more readers, or passwords to a stored run."""

import logging
import os
from pathlib import Path

import duckdb
import polars as pl
import pytest
from oracle import TEXTBOOK

import sqlminer
from sqlminer import EngineError
from sqlminer.model.secrets import redacted


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def source(permissions, name="lines.csv"):
    Path(name).write_text("tid,item,customer\n1,a,x\n1,b,x\n")
    Path(name).chmod(permissions)
    return name


@pytest.mark.parametrize("permissions", [0o600, 0o640, 0o644])
def test_a_copy_is_no_more_readable_than_its_source(permissions):
    run = sqlminer.mine(source(permissions))
    assert mode("lines.duckdb") == permissions
    assert "holds a copy of the rows: tid, item, customer." in run.summary()
    assert sorted(path.name for path in Path().iterdir()) == ["lines.csv", "lines.duckdb"]


@pytest.mark.slow
def test_a_private_folder_a_view_and_a_database_count_as_sources():
    Path("private").mkdir(0o700)
    sqlminer.mine(source(0o644, "private/lines.csv"), db="a.duckdb")
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(f"CREATE VIEW orders AS FROM '{source(0o600)}'; CREATE TABLE copied AS FROM orders")
    sqlminer.mine("shop.duckdb", table="orders", db="b.duckdb")
    Path("shop.duckdb").chmod(0o600)
    sqlminer.mine("shop.duckdb", table="copied", db="c.duckdb")
    assert [mode(f"{name}.duckdb") for name in "abc"] == [0o600] * 3


def test_a_database_that_was_there_is_closed_to_others_with_its_log():
    with duckdb.connect("shared.duckdb") as connection:
        run = sqlminer.mine(source(0o600), db=connection)
        assert mode("shared.duckdb") == mode("shared.duckdb.wal") == 0o600
        assert "from 644 to 600" in run.notes[0]


def test_a_copy_from_a_warehouse_starts_private(postgres):
    table = postgres.load_baskets(TEXTBOOK)
    postgres.mine(table, min_count=2, db="copy.duckdb")
    assert mode("copy.duckdb") == 0o600
    Path("copy.duckdb").chmod(0o644)
    postgres.mine(table, min_count=2, db="copy.duckdb")
    assert mode("copy.duckdb") == 0o644


@pytest.mark.parametrize("db", [None, ":memory:"])
def test_a_password_in_a_query_is_not_stored(every_engine, db, caplog):
    secret = "'postgresql://me:hunter2@db/shop' <> 'password=hunter2'"
    query = f"SELECT * FROM {every_engine.load_baskets(TEXTBOOK)} WHERE {secret}"
    with caplog.at_level(logging.DEBUG, "sqlminer"):
        run = every_engine.mine(None, query=query, where=secret, min_count=2, max_length=1, db=db)
    stored = [run.stored.engine.rows(f"SELECT * FROM {table}") for table in run.stored.tables.values()]
    stored.append(run.stored.engine.rows(f"SELECT * FROM {run.schema}.runs"))
    assert "hunter2" not in repr([stored, run.sql(), caplog.text])
    assert len(run.baskets(1, 2)) == 4


def test_a_password_in_a_query_is_not_repeated_in_its_error(duck):
    with pytest.raises(EngineError) as refusal:
        duck.mine(None, query="SELECT 1 AS tid, 'https://me:hunter2@host/x'::INT AS item")
    assert "hunter2" not in str(refusal.value) + refusal.value.sql


@pytest.mark.parametrize(
    "sql",
    [
        "read_csv('https://me:hun@ter2@host/x.csv')",
        "read_csv('https://hunter2@host/x.csv')",
        "read_parquet('s3://b/x?s3_secret_access_key=hunter2&s3_region=eu')",
        "read_csv('https://host/x?sv=1&sig=hunter2')",
        "dblink('host=db password = ''a hunter2'' user=me', 'x')",
        "odbc_query('UID=me;PWD={a;hunter2};')",
        "read_files('x', password => 'hunter2')",
    ],
)
def test_the_ways_of_writing_a_secret(sql):
    assert "ter2" not in redacted(sql)


def test_what_is_no_secret_stays():
    sql = "FROM 'abfss://box@shop.example/x' JOIN b ON a.order_key = b.order_key WHERE design = 'a@b'"
    assert redacted(sql) == sql


@pytest.mark.slow
def test_conditions_on_a_column_named_like_a_secret_stay_apart():
    Path("lines.csv").write_text("tid,item,is_secret,token\n1,a,0,p\n2,b,1,q\n")
    conditions = ["is_secret=0", "is_secret=1", "token = 'p'", "token = 'q'"]
    runs = [sqlminer.mine("lines.csv", where=where) for where in conditions]
    assert [run.settings.where for run in runs] == conditions
    assert len(sqlminer.runs("lines.duckdb")) == 4


def test_rows_kept_in_place_and_those_of_a_lazy_frame_stay_private():
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute(f"CREATE VIEW orders AS FROM '{source(0o600)}'")
    sqlminer.mine("shop.duckdb", layout="table")
    sqlminer.mine(pl.scan_csv("lines.csv"), db="lazy.duckdb")
    assert mode("shop.duckdb") == mode("lazy.duckdb") == 0o600
