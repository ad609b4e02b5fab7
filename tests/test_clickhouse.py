"""What is particular to ClickHouse: its settings and types. It runs embedded, through its official driver."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import oracle
import pytest
from oracle import TEXTBOOK, itemsets_of, random_baskets
from servers import Warehouse, free_port

import sqlminer
from sqlminer import EngineError, Plan, UsageError

clickhouse_connect = pytest.importorskip("clickhouse_connect", reason="needs the clickhouse extra")


@pytest.mark.parametrize(
    "plan", [Plan("baskets", "projected"), Plan("covers", "whole"), Plan("masks", "masks")], ids=str
)
def test_words_with_every_bit_set(clickhouse, plan):
    baskets = [[*basket, 7, 8] for basket in random_baskets(1, 1500, items=6)] + [[7], [8]]
    run = clickhouse.mine(clickhouse.load_baskets(baskets), min_count=40, rules=False, plan=plan)
    assert itemsets_of(run.itemsets()) == oracle.frequent(baskets, 40)


def test_views_and_queries_are_right_in_a_client_with_other_settings(clickhouse):
    with clickhouse_connect.get_client(interface="chdb", query_limit=3) as client:
        other = Warehouse(client)
        run = other.mine(table := other.load_baskets(TEXTBOOK), min_count=2, order="name")
        assert len(run.itemsets().fetch()) == 13
        assert client.query_limit == 3
        assert client.command("SELECT getSetting('join_use_nulls')") == "false"
        plain = clickhouse.connection
        assert plain.command(f"SELECT countIf(pruned) FROM {other.schema}.{table}_candidates_3") == 4
        rules = run.rules(min_confidence=0.1, measures="all")
        assert plain.query(rules.sql).result_rows == [tuple(row) for row in rules]


def test_the_users_view_and_query_keep_their_meaning(clickhouse):
    table = clickhouse.load_baskets(TEXTBOOK)
    # Under ClickHouse's own settings a row with no match gets 0, and WHERE reads the alias.
    query = f"SELECT tid, one + 10 AS item FROM {table} AS lines "
    query += "LEFT JOIN (SELECT 1 AS key, 1 AS one) AS other ON lines.item = key WHERE item = 10"
    expected = clickhouse.connection.command(f"SELECT uniqExact(tid) FROM ({query})")
    clickhouse.connection.command(f"CREATE VIEW {table}_view AS {query}")
    for options in ({"table": None, "query": query}, {"table": f"{table}_view"}):
        assert itemsets_of(clickhouse.mine(**options, min_count=1).itemsets()) == {frozenset([10]): expected}


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("LowCardinality(Nullable(String))", "tea", "tea"),
        ("FixedString(5)", "tea", "tea"),
        ("Enum('tea' = 1)", "tea", "tea"),
        ("UInt64", str(2**64 - 1), 2**64 - 1),
        ("Decimal(9, 2)", "1.5", Decimal("1.5")),
        ("Date", "2027-01-02", date(2027, 1, 2)),
        ("UUID", str(UUID(int=7)), UUID(int=7)),
    ],
)
def test_a_type_of_item_in_place_and_in_a_copy(clickhouse, kind, text, value):
    table = f"{clickhouse.schema}.typed"
    clickhouse.run(f"CREATE TABLE {table} (tid {kind}, item {kind}) ENGINE = Memory")
    clickhouse.run(f"INSERT INTO {table} VALUES ('{text}', '{text}')")
    for db in (None, ":memory:"):
        run = clickhouse.mine(table, min_count=1, db=db)
        assert [row.items for row in run.itemsets()] == [[value]]
        assert run.why(text).fetch()[0].count == 1
        assert list(map(str, run.itemsets().to_arrow()["items"].to_pylist()[0])) in ([text], ["1.50"])


def test_worked_out_columns_binary_keys_and_its_own_escapes(clickhouse):
    table = f"{clickhouse.schema}.lines"
    columns = "n UInt8, raw String, tid FixedString(16) ALIAS MD5(toString(n)), item String MATERIALIZED upper(raw)"
    clickhouse.run(f"CREATE TABLE {table} ({columns}) ORDER BY n", f"INSERT INTO {table} VALUES (1, 'a'), (1, 'b')")
    for db in (":memory:", None):
        run = clickhouse.mine(table, tid="tid", item="item", min_count=1, db=db)
        assert run.baskets("A").to_arrow()["items"].to_pylist() == [["A", "B"]]
    assert {row.value for row in run.itemsets(value=r"if(raw = 'it\'s (', 0, 2)")} == {2, 4}
    with pytest.raises(EngineError, match="Cannot parse string 'a'"):
        clickhouse.mine(table, where="toInt64(raw) > 0")


def test_a_question_may_carry_more_than_the_usual_size_of_a_query(clickhouse):
    query = "SELECT intDiv(number, 260) AS tid, number % 260 AS item FROM numbers(520)"
    run = clickhouse.mine(None, query=query, min_count=2, max_length=2)
    held = run.validate(query=query)
    assert len(held.sql) > 262_144
    assert len(held.fetch()) == len(held) == 260 * 259


def test_the_command_and_urls(clickhouse, process):
    query = "SELECT intDiv(number, 2) AS tid, number % 2 AS item FROM numbers(9)"
    url = f"chdb://{Path.cwd()}/shop"
    assert "3 itemsets" in process("mine", url, "--query", query, "--min-count", 2).stderr
    assert len(json.loads(process("rules", url, "--format", "json").stdout)) == 2
    said = process("runs", f"clickhouse://me:hunter2@127.0.0.1:{free_port()}/shop", code=1).stderr
    assert "Cannot connect to ClickHouse" in said and "hunter2" not in said
    with pytest.raises(UsageError, match="Percent-encode"):
        sqlminer.runs("clickhouse://me:1234/hunter2@127.0.0.1/shop")
