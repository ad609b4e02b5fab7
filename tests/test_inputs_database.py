"""Tables, views and queries."""

import duckdb
import pytest
from inputs_support import fetch

from sqlminer.engines.dialects import SPARK
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.items.notes import item_notes
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Reading
from sqlminer.sources.database import find_table, from_database, long_query


@pytest.fixture
def shop():
    with duckdb.connect() as connection:
        connection.execute(
            "CREATE TABLE orders AS FROM (VALUES (1, 'a', 2), (1, 'b', 0), (2, 'a', 1)) t(TID, Item, qty)"
        )
        yield DuckDBEngine(connection)


def read(engine, **flags):
    return fetch(engine, from_database(engine, Reading(**flags)))


def test_the_only_table_is_read_in_place(shop):
    shop.run("CREATE TABLE runs (run TEXT)", "COMMENT ON TABLE runs IS 'sqlminer catalogue'")
    found = read(shop)
    assert found.by_key == {1: {"a", "b"}, 2: {"a"}}
    assert (found.transactions.table, found.transactions.stable) == ("orders", True)
    assert "memory" not in found.transactions.sql
    assert found.transactions.quantity == "qty"


def test_several_tables_are_listed(shop):
    shop.run("CREATE VIEW recent AS FROM orders")
    with pytest.raises(SqlminerError, match=r"--table.*orders, recent"):
        read(shop)
    assert not read(shop, table="recent").transactions.stable


@pytest.mark.parametrize(
    ("created", "asked"),
    [
        ('TABLE "order"', "ORDER"),
        ('TABLE "a.b ""c"""', 'a.b "c"'),
        ("TABLE sales.orders", "Sales.Orders"),
        ("TABLE sales.lines", "lines"),
        ('TABLE sales."x.y"', 'sales."x.y"'),
        ("TEMP VIEW today", "today"),
        ("TEMP TABLE orders", "orders"),
        ("TABLE other.main.lines", "other.main.lines"),
    ],
)
def test_table_names(shop, created, asked):
    shop.run("CREATE SCHEMA sales", "ATTACH ':memory:' AS other", f"CREATE {created} AS SELECT 9 AS tid, 8 AS item")
    assert read(shop, table=asked).by_key == {9: {8}}
    assert shop.rows(f"FROM {find_table(shop, asked)}") == [(9, 8)]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"table": "ordrs"}, "Did you mean 'orders'"),
        ({"tid": ("basket",)}, "columns are TID, Item, qty"),
        ({"where": "qty >"}, "--where"),
        ({"where": "true); DROP TABLE orders; SELECT (1"}, "one expression"),
        ({"query": "DELETE FROM orders"}, "one SELECT"),
        ({"query": "FROM nowhere"}, "--query"),
        ({"header": True}, "--header"),
    ],
    ids=str,
)
def test_mistakes_leave_an_open_transaction_alive(shop, flags, message):
    shop.run("BEGIN")
    with pytest.raises(SqlminerError, match=message):
        read(shop, **flags)
    assert shop.count("FROM orders") == 3


@pytest.mark.parametrize(
    ("query", "flags", "baskets"),
    [
        ("FROM orders; -- all", {"where": "qty > 0 -- sold"}, [{"a"}, {"a"}]),
        ("FROM (VALUES (1, [7, 8]), (2, []), (3, NULL)) t(id, goods)", {}, [{7, 8}, set(), set()]),
        (
            "FROM (VALUES ('a; B'), ('b'), (NULL)) t(x)",
            {"layout": "list", "ignore_case": True},
            [{"a", "b"}, {"b"}, set()],
        ),
        ("FROM (VALUES (7, 8), (8, NULL)) t(item1, item2)", {}, [{7, 8}, {8}]),
        ('FROM (VALUES (true, 0), (NULL, 1), (false, 0)) t("it\'s", b)', {}, [{"it's"}, {"b"}, set()]),
        (
            "FROM (VALUES (1.5, true), (2.5, NULL)) t(x, y)",
            {"layout": "table"},
            [{"x=1.5", "y=true"}, {"x=2.5"}],
        ),
    ],
)
def test_layouts_of_queries(shop, query, flags, baskets):
    assert read(shop, query=query, **flags).baskets == baskets


def test_ranges_hold_equal_shares_and_keep_ties_together(shop):
    found = read(shop, query="SELECT least(range, 60) AS age FROM range(100)", bins=4)
    assert set(found.column("item")) == {"age=0..24", "age=25..49", "age=50..59", "age=60"}


def test_case_note_names_an_example(shop):
    assert item_notes(shop, "FROM orders", "Item", (), ()) == []
    (note,) = item_notes(shop, "FROM (VALUES ('Tea'), ('jam'), ('tea')) t(item)", "item", (), ())
    assert "'Tea' and 'tea'" in note
    assert "--ignore-case" in note


def test_long_query_needs_no_connection():
    found = long_query(SPARK, Reading(table="shop.order lines", item="sku", where="qty > 0", keep_returns=True))
    assert " ".join(found.sql.split()) == "SELECT * FROM `shop`.`order lines` WHERE ( qty > 0 )"
    assert (found.tid, found.item) == (("tid",), "sku")
