"""Rows that come through a driver or a stream: PyMySQL on MySQL, ADBC on PostgreSQL, and sqlite3."""

import sqlite3
import tracemalloc
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import duckdb
import oracle
import pyarrow as pa
import pytest
import sqlalchemy
from oracle import TEXTBOOK, itemsets_of, random_baskets
from servers import PASSWORD, lines

import sqlminer
from sqlminer import SqlminerError, UsageError

BASKETS = random_baskets(1, 600, items=7)
EXPECTED = oracle.frequent(BASKETS, 30)


class MySQL:
    def __init__(self, url):
        self.url, self.engine = url, sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT")

    def run(self, sql, rows=None):
        with closing(self.engine.raw_connection()) as connection, connection.cursor() as cursor:
            cursor.executemany(sql, rows) if rows else cursor.execute(sql)
            return cursor.fetchall()

    def load(self, name, columns, rows):
        self.run(f"DROP TABLE IF EXISTS {name}")
        self.run(f"CREATE TABLE {name} ({columns})")
        self.run(f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)

    def connect(self, **options):
        import pymysql

        return pymysql.connect(
            host="127.0.0.1",
            port=self.engine.url.port,
            database="shop",
            **{"user": "owner", "password": PASSWORD, **options},
        )


@pytest.fixture
def mysql(mysql_url):
    server = MySQL(mysql_url)
    yield server
    server.engine.dispose()


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect("shop.db")) as connection:
        connection.execute('CREATE TABLE orders (tid, item, "a ""note""")')
        connection.executemany("INSERT INTO orders VALUES (?, ?, 'x')", lines(BASKETS))
        connection.commit()
        yield connection


@pytest.mark.slow
def test_mysql_by_url_reads_only_what_it_needs_and_stores_no_password(mysql, cli, monkeypatch):
    rows = [(tid, item, 1, "secret") for tid, item in lines(BASKETS)] + [(0, 99, -1, "secret")] * 40
    mysql.load("`order`", "`Order ID` BIGINT, product INT, quantity INT, card TEXT", rows)
    mysql.run(f"CREATE USER reader IDENTIFIED BY '{PASSWORD}'")
    mysql.run("GRANT SELECT ON shop.* TO reader")
    url = mysql.url.replace("owner", "reader")
    said = cli("mine", url, "--table", "shop.order", "--min-count", 30).stderr
    assert "Left out 40 lines" in said and PASSWORD not in said
    with sqlminer.open("order.duckdb") as run:
        assert itemsets_of(run.itemsets()) == EXPECTED
    assert not any(word in Path("order.duckdb").read_bytes() for word in (PASSWORD.encode(), b"secret"))
    assert not Path("order.duckdb").stat().st_mode & 0o077

    assert "SQLMINER_PASSWORD" in cli("refresh", "order.duckdb", code=1).stderr
    monkeypatch.setenv("SQLMINER_PASSWORD", PASSWORD)
    assert "600 transactions" in cli("refresh", "order.duckdb").stderr
    assert (
        "held" in cli("validate", "order.duckdb", url, "--table", "order", "--where", "`Order ID` DIV 300 = 0").stderr
    )
    assert "wr0ng" not in cli("mine", url.replace(PASSWORD, "wr0ng"), "--table", "order", code=1).stderr


@pytest.mark.slow
def test_mysql_has_its_own_sql_and_its_own_equality(mysql):
    import pymysql

    rows = [("a", "Milk"), ("A", "Thé"), ("b", "milk"), ("b", "the"), ("c", "milk"), ("c", "и"), ("d", "й")]
    mysql.load("lines_ci", "`t``id` VARCHAR(9), item VARCHAR(9)", rows)
    mysql.load("aisles", "item TEXT, aisle TEXT", [("MILK", "dairy")])
    with mysql.connect(cursorclass=pymysql.cursors.DictCursor) as connection:
        options = {"table": "lines_ci", "tid": "t`id", "item": "item", "min_count": 1}
        run = sqlminer.mine(connection, **options)
        assert (run.transactions, len(run.level(1))) == (4, 4)
        assert run.why("MILK", "THE").fetch()[0].count == 2
        run = sqlminer.mine(
            connection, **options, where="item LIKE 'm%'", by="IF(`t``id` = 'c', 1, 2)", hierarchy="aisles"
        )
        assert {row.segment: row.count for row in run.itemsets() if row.items == ["aisle=dairy"]} == {1: 1, 2: 2}
        exact = sqlminer.mine(
            connection, query="SELECT `t``id` AS tid, item COLLATE utf8mb4_bin AS item FROM lines_ci;", min_count=1
        )
        assert len(exact.level(1)) == 6


@pytest.mark.slow
def test_mysql_streams_and_a_fetch_that_breaks_leaves_the_last_run(mysql):
    mysql.load("digits", "n INT", [(n,) for n in range(1000)])
    query = "SELECT a.n * 1000 + b.n AS tid, a.n % 3 AS item FROM digits AS a, digits AS b"
    options = {"tid": "tid", "item": "item", "min_count": 1, "db": "copy.duckdb", "run": "kept"}
    sqlminer.mine(mysql.engine, query=f"{query} WHERE a.n < 2", **options).close()
    tracemalloc.start()
    with mysql.connect() as connection:

        def kill(rows):
            if 100_000 < rows < 102_000:
                mysql.run(f"KILL {connection.thread_id()}")

        with pytest.raises(SqlminerError, match="nothing was mined"):
            sqlminer.mine(connection, query=query, fetch_progress=kill, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000
    assert sqlminer.open("copy.duckdb").transactions == 2000


def test_adbc_on_postgres(postgres, postgres_url):
    adbc = pytest.importorskip("adbc_driver_postgresql.dbapi", reason="needs adbc-driver-postgresql")
    table, fetched = postgres.load([(*line, "x") for line in lines(BASKETS)], ("Tid", "Item", "note")), []
    with adbc.connect(postgres_url) as connection, connection.cursor() as cursor:
        run = sqlminer.mine(connection, table=table, min_count=30, fetch_progress=fetched.append)
        assert itemsets_of(run.itemsets()) == EXPECTED
        assert fetched[-1] == len(lines(BASKETS))
        breaking = "SELECT n AS tid, 1 / (900000 - n) AS item FROM generate_series(1, 1000000) AS n"
        cursor.execute(f"SELECT * FROM {table}")
        assert itemsets_of(sqlminer.mine(cursor, min_count=30).itemsets()) == EXPECTED
        with pytest.raises(SqlminerError, match="division by zero"):
            sqlminer.mine(connection, query=breaking, tid="tid", item="item")


@pytest.mark.parametrize("driver", ["adbc_driver_postgresql.dbapi", "psycopg2"])
def test_bytes_decimals_and_fixed_widths_keep_their_meaning(postgres_url, driver):
    query = """SELECT decode(md5((n / 2)::text), 'hex') AS tid, chr(97 + n % 2)::char(3) AS item,
        CASE n % 2 WHEN 0 THEN 1.5 ELSE 1.50 END AS price FROM generate_series(0, 9999) AS n"""
    with closing(pytest.importorskip(driver, reason=f"needs {driver}").connect(postgres_url)) as connection:
        run = sqlminer.mine(connection, query=query, by="price", min_count=1)
    assert [(row.segment, row.count) for row in run.rules(rhs="a")] == [(Decimal("1.5"), 5000)]


def test_the_callers_transaction_on_postgres_goes_on(postgres, postgres_url):
    engine = sqlalchemy.create_engine(postgres_url.replace("postgresql", "postgresql+psycopg"))
    with engine.connect() as connection:
        connection.exec_driver_sql(
            "CREATE TYPE fruit AS ENUM ('fig', 'FIG'); CREATE TABLE unsaved (tid INT, item fruit, name TEXT)"
        )
        connection.exec_driver_sql("INSERT INTO unsaved VALUES (1, 'fig', 'small'), (1, 'FIG', 'large')")
        run = sqlminer.mine(connection, table="unsaved", labels="name", min_count=1)
        assert [row.items for row in run.itemsets(min_length=2)] == [["large", "small"]]
        assert connection.exec_driver_sql("SELECT count(*) FROM unsaved").scalar() == 2
    engine.dispose()


def test_a_connection_an_engine_and_a_url_agree(sqlite):
    sqlite.row_factory = sqlite3.Row
    for source in (sqlite, sqlalchemy.create_engine("sqlite:///shop.db"), "sqlite:///shop.db"):
        with sqlminer.mine(source, table="orders", min_count=30) as run:
            assert itemsets_of(run.itemsets()) == EXPECTED
    assert duckdb.connect("orders.duckdb").table("sqlminer.orders_transactions").columns == ["tid", "item"]


def test_other_layouts_take_all_the_columns(sqlite):
    onehot = "SELECT 1 AS milk, 0 AS tea, 1 AS jam UNION ALL SELECT 1, 1, 0"
    assert itemsets_of(sqlminer.mine(sqlite, query=onehot, min_count=2).itemsets()) == {frozenset(["milk"]): 2}
    lists = "SELECT 1 AS id, 'a,b' AS goods UNION ALL SELECT 2, 'b' UNION ALL SELECT 3, 'b,c,a'"
    run = sqlminer.mine(sqlite, query=lists, tid="id", item="goods", min_count=3)
    assert itemsets_of(run.itemsets()) == {frozenset("b"): 3}


@pytest.mark.parametrize(
    ("early", "late", "items"),
    [(None, 7, [7]), (1, 2.5, [1.0, 2.5]), (1, "007", ["007", "1"]), (1, 2**64 - 1, [Decimal(1), Decimal(2**64 - 1)])],
)
def test_a_type_that_shows_late_holds_for_all_rows(early, late, items):
    class Cursor:
        description = (("tid",), ("item",))
        rows = iter([[(tid, early) for tid in range(9000)], [(9000, late)], []])

        def fetchmany(self, size):
            return next(self.rows)

    assert sorted(row.item_1 for row in sqlminer.mine(Cursor(), min_count=1).level(1)) == items


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("sqlite:///shop.db", {}, "--table or --query"),
        ("sqlite:///shop.db", {"table": "nope"}, "no such table"),
        ("sqlite:///nope.db", {"table": "t"}, "no database file"),
        ("nosuch://me:hunter2@127.0.0.1/shop", {"table": "t"}, "no driver for nosuch"),
        ("mysql+pymysql://me:hunter2@hunter2@127.0.0.1/shop", {"table": "t"}, "Percent-encode"),
        ("https://127.0.0.1/orders.csv", {}, "Download"),
    ],
)
def test_what_is_wrong_is_said(sqlite, source, options, words):
    with pytest.raises(SqlminerError, match=words) as raised:
        sqlminer.mine(source, **options)
    assert "hunter2" not in str(raised.value)
    with pytest.raises(UsageError, match="--db"):
        sqlminer.open(sqlite)


class OnlyAStream:
    def __init__(self, reader):
        self.reader = reader

    def __arrow_c_stream__(self, requested_schema=None):
        return self.reader.__arrow_c_stream__(requested_schema)


@pytest.mark.parametrize("kind", ["relation", "ibis", "reader", "stream"])
def test_a_stream_is_a_table_even_from_the_connection_that_mines(duck, kind):
    table = duck.load_baskets(TEXTBOOK)
    relation = duck.connection.table(table)
    if kind == "ibis":
        relation = pytest.importorskip("ibis", reason="needs Ibis").duckdb.from_connection(duck.connection).table(table)
    elif kind != "relation":
        reader = relation.to_arrow_table().to_reader(5)
        relation = reader if kind == "reader" else OnlyAStream(reader)
    run = sqlminer.mine(relation, min_count=2, db=duck.connection)
    assert itemsets_of(run.itemsets()) == oracle.frequent(TEXTBOOK, 2)
    assert pa.table(run.rules()).num_rows == len(run.rules()) > 0


def test_a_stream_that_breaks_is_an_error():
    batch = pa.record_batch({"tid": [1, 1], "item": ["a", "b"]})

    def batches():
        yield batch
        raise OSError("the line went dead")

    with pytest.raises(SqlminerError, match="the line went dead"):
        sqlminer.mine(pa.RecordBatchReader.from_batches(batch.schema, batches()), min_count=1)
