"""The rows that are mined are the rows that were meant, and every pass sees the same ones."""

import random
import sqlite3
from collections import namedtuple
from contextlib import closing
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import duckdb
import numpy as np
import oracle
import pandas as pd
import polars as pl
import pytest
import sqlalchemy
from oracle import TEXTBOOK, itemsets_of, random_baskets
from scipy import sparse
from servers import lines

import sqlminer
from sqlminer import SqlminerError, UsageError

PAIRS = lines([[f"i{item}" for item in basket] for basket in TEXTBOOK])
COUNTS = oracle.frequent([[f"i{item}" for item in basket] for basket in TEXTBOOK], 2)
FLAGS = [[item in basket for item in range(1, 6)] for basket in TEXTBOOK]
ITEMS = [f"i{item}" for item in range(1, 6)]
SALES = [(1, "tea", 2), (1, "jam", 1), (2, "tea", 1), (2, "jam", 0), (3, "tea", -1), (4, "jam", None)]


@pytest.mark.parametrize("db", [None, ":memory:"])
def test_a_random_condition_is_drawn_once(quick_engine, db):
    table = quick_engine.load_baskets([["a", "b"]] * 400)
    where = f"tid IN (SELECT tid FROM (SELECT DISTINCT tid FROM {table}) AS tids WHERE {quick_engine.random} < 0.5)"
    run = quick_engine.mine(table, where=where, min_count=1, db=db)
    assert [row.support for row in run.itemsets()] == [1, 1, 1]


def test_ranges_are_cut_from_the_rows_that_are_mined(every_engine):
    table = every_engine.load([(number, "x") for number in range(300)], ("age", "plan"))
    run = every_engine.mine(
        table, layout="table", bins=400, where=f"{every_engine.random} < 0.5", min_count=1, max_length=1
    )
    assert sorted(row.count for row in run.itemsets()) == [1] * run.transactions + [run.transactions]


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect("orders.db")) as connection:
        connection.execute("CREATE TABLE orders (order_id INT, product TEXT, price REAL DEFAULT 1.5)")
        connection.executemany("INSERT INTO orders (order_id, product) VALUES (?, ?)", PAIRS)
        connection.commit()
        yield connection


@pytest.mark.slow
def test_rows_that_have_names_are_a_table(sqlite):
    def result():
        return sqlalchemy.create_engine("sqlite:///orders.db").connect().exec_driver_sql("SELECT * FROM orders")

    sources = [
        sqlite.execute("SELECT * FROM orders"),
        result(),
        result().fetchall(),
        result().mappings().all(),
        [namedtuple("Line", "tid item")(*pair) for pair in PAIRS],
        pd.DataFrame(PAIRS, columns=["tid", "item"]).itertuples(),
    ]
    sqlite.row_factory = sqlite3.Row
    for source in [*sources, sqlite.execute("SELECT * FROM orders").fetchall()]:
        assert itemsets_of(sqlminer.mine(source, min_count=2).itemsets()) == COUNTS


def test_a_postgres_cursor_is_a_table(postgres):
    from psycopg.rows import dict_row, tuple_row

    for rows in (tuple_row, dict_row):
        cursor = postgres.connection.cursor(row_factory=rows).execute(f"SELECT * FROM {postgres.load(PAIRS)}")
        assert itemsets_of(sqlminer.mine(cursor, min_count=2).itemsets()) == COUNTS


def test_a_duckdb_connection_with_rows_waiting_is_not_taken_for_its_table(duck):
    table = duck.load(PAIRS)
    with pytest.raises(UsageError, match="query="):
        sqlminer.mine(duck.connection.execute(f"FROM {table} WHERE tid < 3"))
    duck.connection.execute(f"FROM {table}").fetchall()
    assert sqlminer.mine(duck.connection, min_count=2).transactions == 9


def shuffled(rows):
    return random.Random(1).sample(rows, len(rows))


NUMBERS = lines([basket or [0] for basket in random_baskets(1, 60)])


@pytest.mark.sampled
@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [[f"T{tid}", item] for tid, item in PAIRS],
        [[item, tid] for tid, item in PAIRS],
        [(f"T{tid}", item, "north") for tid, item in PAIRS],
        lines(TEXTBOOK),
        [(tid, item, 1) for tid, item in lines(TEXTBOOK)],
        shuffled(list(map(list, NUMBERS))),
        np.array(NUMBERS),
        np.array(PAIRS),
        [(line, tid, item) for line, (tid, item) in enumerate(NUMBERS)],
        [(f"L{line}", f"T{tid}", item) for line, (tid, item) in enumerate(PAIRS)],
    ],
    ids=[
        "pairs",
        "text",
        "item first",
        "three",
        "numbers",
        "three numbers",
        "shuffled",
        "array",
        "text array",
        "keyed",
        "keyed text",
    ],
)
def test_plain_order_lines_are_not_taken_for_baskets(rows):
    with pytest.raises(SqlminerError, match=r'order lines.*layout="baskets"'):
        sqlminer.mine(rows)
    assert sqlminer.mine(rows, layout="baskets", max_length=1).transactions == len(rows)


@pytest.mark.parametrize("options", [{"layout": "long"}, {"tid": 1, "item": 2}, {"columns": ["order", "sku"]}], ids=str)
def test_the_argument_that_is_advised_settles_it(options):
    assert itemsets_of(sqlminer.mine(iter(PAIRS), min_count=2, **options).itemsets()) == COUNTS


def test_cursor_rows_of_a_fetchall_are_refused_or_read_by_position(sqlite):
    rows = sqlite.execute("SELECT * FROM orders").fetchall()
    with pytest.raises(SqlminerError, match="tid=1, item=2"):
        sqlminer.mine(rows)
    assert itemsets_of(sqlminer.mine(rows, tid=1, item=2, min_count=2).itemsets()) == COUNTS


draw = random.Random(2)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "baskets",
    [
        [("eggs", "ham", "soup"), ("eggs", "ham", "figs"), ("soup", "ham", "jam")],
        [["tea", "jam"], ["tea", "milk"], ["jam", "milk"]],
        [[1, 2], [1, 3], [2, 3]],
        [[0, 1], [1, 0]],
        [[7, 8]] * 30,
        [draw.sample(range(40), 5) for _ in range(200)],
        [tuple(sorted(draw.sample(range(40), 4))) for _ in range(200)],
        [[2 * column + draw.randrange(2) for column in range(6)] for _ in range(100)],
        [[f"age={draw.randrange(5)}", f"plan={draw.choice('ab')}", "member"] for _ in range(50)],
    ],
    ids=["tuples", "pairs", "numbers", "two items", "equal", "sampled", "sorted", "records", "named records"],
)
def test_baskets_of_one_length_are_still_baskets(baskets):
    assert itemsets_of(sqlminer.mine(baskets, min_count=2).itemsets()) == oracle.frequent(baskets, 2)


@pytest.mark.sampled
@pytest.mark.parametrize(
    "matrix",
    [
        FLAGS,
        np.array(FLAGS),
        np.array(FLAGS, dtype=float),
        np.array(FLAGS, dtype=int).tolist(),
        list(np.array(FLAGS)),
        sparse.csr_matrix(FLAGS),
        sparse.coo_array(np.array(FLAGS) * 3),
    ],
    ids=["truths", "array", "floats", "0 and 1", "list of arrays", "csr", "coo"],
)
def test_a_matrix_of_flags_is_onehot(matrix):
    assert itemsets_of(sqlminer.mine(matrix, columns=ITEMS, min_count=2).itemsets()) == COUNTS
    by_position = oracle.frequent([[item - 1 for item in basket] for basket in TEXTBOOK], 2)
    assert itemsets_of(sqlminer.mine(matrix, min_count=2).itemsets()) == by_position
    with pytest.raises(UsageError, match="2 names, but the rows have 5"):
        sqlminer.mine(matrix, columns=["a", "b"])


def test_a_matrix_of_quantities_must_be_said_to_be_one():
    matrix = np.array(FLAGS) * 3
    with pytest.raises(SqlminerError, match='layout="onehot"'):
        sqlminer.mine(matrix)
    assert itemsets_of(sqlminer.mine(matrix, layout="onehot", columns=ITEMS, min_count=2).itemsets()) == COUNTS


@pytest.mark.parametrize(
    "items",
    [
        [Decimal("123456789012345678901.5"), Decimal("123456789012345678901.25")],
        [datetime(2027, 1, 1, tzinfo=timezone(timedelta(hours=hours))) for hours in (1, 2)],
    ],
    ids=["decimals", "zones"],
)
def test_python_values_that_differ_stay_apart(items):
    assert itemsets_of(sqlminer.mine([items], min_count=1).itemsets()) == oracle.frequent([items], 1)


def test_baskets_to_score_are_read_once(sqlite):
    run = sqlminer.mine(pd.DataFrame(PAIRS, columns=["tid", "sku"]).assign(store=1), by="store", min_count=2)
    expected = run.recommend(table=pd.DataFrame(PAIRS, columns=["order_id", "product"])).fetch()
    assert run.recommend(table=sqlite.execute("SELECT * FROM orders")).fetch() == expected != []


def test_a_folders_name_overwrites_no_column():
    for year in (2025, 2026):
        Path(f"year={year}/store=archive").mkdir(parents=True)
        duckdb.sql(
            f"COPY (SELECT {year} AS tid, 'tea' AS item, 'north' AS store) TO 'year={year}/store=archive/x.parquet'"
        )
    for by, segments in (("store", ["north"]), ("year", [2025, 2026])):
        run = sqlminer.mine("*/*/x.parquet", by=by, min_count=1)
        assert [segment.value for segment in run.segments] == segments


def test_a_folders_name_is_no_item():
    Path("year=2026").mkdir()
    pd.DataFrame(FLAGS, columns=ITEMS).to_parquet("year=2026/x.parquet")
    assert itemsets_of(sqlminer.mine("year=2026/x.parquet", min_count=2).itemsets()) == COUNTS


def test_a_temporary_table_comes_before_the_one_that_it_shadows(every_engine):
    table = every_engine.load_baskets(TEXTBOOK)
    if every_engine.engine.dialect.name == "trino":
        pytest.xfail("Trino has no temporary tables.")
    kind = "VIEW" if every_engine.engine.dialect.name == "spark" else "TABLE"
    every_engine.engine.run(f"CREATE TEMPORARY {kind} {table} AS SELECT 1 AS tid, 1 AS item")
    assert every_engine.mine(table, min_count=1, max_length=1).transactions == 1


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_nan_is_missing_in_any_frame(make):
    nan = float("nan")
    run = sqlminer.mine(make({"tid": [1.0, 1.0, nan, nan], "item": [7.0, nan, 7.0, 8.0]}), min_count=1)
    assert (run.transactions, itemsets_of(run.itemsets())) == (1, {frozenset([7.0]): 1})
    assert "Left out 2 rows with no tid." in run.notes


def test_nan_is_missing_in_any_engine(every_engine):
    real = every_engine.engine.dialect.macros.real
    table = every_engine.load([("1", "7"), ("1", "NaN"), ("NaN", "7")])
    query = f"SELECT {real('tid')} AS tid, {real('item')} AS item FROM {table}"
    run = every_engine.mine(None, query=query, min_count=1, max_length=1)
    assert (run.transactions, len(run.itemsets())) == (1, 1)


@pytest.mark.parametrize("db", [None, ":memory:"])
def test_returns_are_left_out(every_engine, db):
    table = every_engine.load(SALES, ("tid", "item", "Qty"))
    run = every_engine.mine(table, min_count=1, max_length=2, db=db)
    assert itemsets_of(run.itemsets()) == oracle.frequent([["tea", "jam"], ["tea"], ["jam"]], 1)
    assert (run.transactions, len(run.baskets("tea"))) == (3, 2)
    assert "left out 2 lines with zero or less in qty" in run.notes[0].lower()


@pytest.mark.sampled
@pytest.mark.parametrize(
    "cells", [("2", "0", "-1"), ("0,5", "0,0", " -1,5 "), ("two", "0.00", "-1"), ("1,250", "0", "5-")]
)
def test_returns_in_any_spelling_of_a_file(cells):
    Path("lines.csv").write_text(
        "tid;item;Order Qty\n" + "1;a;2\n" * 1500 + "".join(f"{n};b;{cell}\n" for n, cell in enumerate(cells, 2))
    )
    assert sqlminer.mine("lines.csv", min_count=1).transactions == 2
    assert sqlminer.mine("lines.csv", min_count=1, keep_returns=True).transactions == 4


def test_a_source_of_nothing_but_returns_names_the_flag(quick_engine):
    table = quick_engine.load(SALES, ("tid", "item", "quantity"))
    with pytest.raises(SqlminerError, match="--keep-returns"):
        quick_engine.mine(table, where="quantity < 0")
    assert quick_engine.mine(table, where="quantity < 0", keep_returns=True).transactions == 1


def test_other_shapes_of_a_table_are_not_taken_for_baskets():
    assert len(sqlminer.mine(np.array([[1, 0], [0, 1]] * 5), min_count=1).itemsets()) == 2
    for source, doubt in (
        ([ITEMS, *np.array(FLAGS, dtype=int).tolist()], "one-hot"),
        ([[str(int(flag)) for flag in row] for row in FLAGS], "one-hot"),
        (pd.DataFrame(PAIRS, columns=["order_id", "product"]).to_dict("list"), "columns of a table"),
    ):
        with pytest.raises(SqlminerError, match=doubt):
            sqlminer.mine(source)
    assert sqlminer.mine({"anna": ["tea", "jam"], "ben": ["tea", "figs"]}).transactions == 2


@pytest.mark.parametrize(("name", "transactions"), [("Lineitem quantity", 3), ("qty_shipped", 3), ("qty_in_stock", 4)])
def test_which_columns_are_quantities(name, transactions):
    assert sqlminer.mine(pd.DataFrame(SALES, columns=["tid", "item", name])).transactions == transactions
