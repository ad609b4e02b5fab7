"""The Python API over DuckDB: a caller's connection, paths, and results."""

import csv
import io
import json
import logging
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from conftest import SHOP
from oracle import TEXTBOOK

import sqlminer
from sqlminer import EngineError, SqlminerError, UsageError


def settings(warehouse):
    return warehouse.engine.rows("SELECT name, value FROM duckdb_settings()")


def test_a_connection_is_left_as_it_was_found(duck, capsys, caplog):
    table = duck.load_baskets(TEXTBOOK)
    duck.engine.run("SET threads = 3")
    before, seen = settings(duck), []
    with caplog.at_level(logging.INFO, "sqlminer"):
        duck.mine(table, min_count=2, threads=1, memory_limit="500MB", progress=seen.append).close()
    assert settings(duck) == before
    assert [level.frequent for level in seen] == [5, 6, 2]
    assert len(caplog.records) == 3
    assert capsys.readouterr() == ("", "")


def test_inside_a_transaction_nothing_is_committed_or_harmed(duck):
    duck.connection.begin()
    table, before = duck.load_baskets(TEXTBOOK), settings(duck)
    for slip in (
        {"where": "nope > 1"},
        {"where": "tid >"},
        {"item": "nope"},
        {"threads": 1},
        {"labels": "nope"},
    ):
        with pytest.raises(SqlminerError):
            duck.mine(table, min_count=2, **slip)
    with pytest.raises(SqlminerError):
        duck.mine("missing", min_count=2)
    run = duck.mine(table, min_count=2, progress=lambda level: before.extend(set(settings(duck)) - set(before)))
    for slip in ({"where": "lift >"}, {"where": "nope"}, {"value": "nope"}):
        with pytest.raises(SqlminerError):
            run.rules(**slip)
    assert len(run.itemsets()) == 13
    assert settings(duck) == before
    duck.connection.rollback()
    assert duck.engine.relations() == []


def test_an_aborted_transaction_is_reported(duck):
    table = duck.load_baskets([["a"]])
    duck.connection.begin()
    with pytest.raises(EngineError, match="aborted your open transaction"):
        duck.mine(table, min_count=1, where="item::INTEGER > 0")
    duck.connection.rollback()
    run = duck.mine(duck.load_baskets([["a", "b"]]), min_count=1)
    duck.connection.begin()
    with pytest.raises(EngineError, match="aborted your open transaction"):
        run.rules(where="lhs[1]::INTEGER > 0").fetch()


def test_numpy_integers_and_home_folders(monkeypatch):
    numpy = pytest.importorskip("numpy")
    monkeypatch.setenv("HOME", str(Path.cwd()))
    sqlminer.mine(TEXTBOOK, min_count=numpy.int64(2), max_length=numpy.int32(5), db="~/kept.duckdb")
    sqlminer.open("~/kept.duckdb").itemsets().write("~/itemsets.jsonl")
    assert len(Path("itemsets.jsonl").read_text().splitlines()) == 13


def test_a_file_is_not_taken_for_a_table(duck):
    Path("carts.csv").write_text("milk,bread\ntea,milk\n")
    with pytest.raises(SqlminerError, match="is a file, not a table"):
        duck.mine("carts.csv", min_count=1)


def test_a_fragment_cannot_add_a_statement(quick_engine):
    table = quick_engine.load_baskets(TEXTBOOK)
    run = quick_engine.mine(table, min_count=2)
    with pytest.raises(SqlminerError):
        run.itemsets(where=f"TRUE); DROP TABLE {table}; SELECT (1").fetch()
    assert len(quick_engine.engine.rows(f"SELECT * FROM {table}")) == 23


@pytest.mark.slow
def test_open_mine_open_in_one_process():
    sqlminer.mine(SHOP, min_support=0.05)
    with sqlminer.open("shop.duckdb") as before:
        assert before.min_count == 60
        sqlminer.mine(SHOP, min_support=0.1, run="other")
        with duckdb.connect("shop.duckdb"):
            assert sqlminer.open("shop.duckdb").min_count == 120
        assert len(before.itemsets()) > len(sqlminer.open("shop.duckdb", run="other").itemsets())


def test_a_run_in_memory_writes_no_file_and_can_be_closed():
    with sqlminer.mine(TEXTBOOK, min_count=2) as run:
        assert run.name == "baskets"
    assert list(Path().iterdir()) == []
    with pytest.raises(SqlminerError, match="closed"):
        run.rules()


def test_rows_and_frames():
    run = sqlminer.mine(TEXTBOOK, min_count=2, min_confidence=0.7)
    rules = run.rules(limit=1)
    [row] = rules
    assert (row.lhs, row["rhs"], row[2], dict(row)["conviction"]) == ([5], [1, 2], 2, float("inf"))
    assert rules.to_polars().to_dicts() == rules.to_arrow().to_pylist() == [dict(row)]
    assert list(rules.to_pandas().columns) == rules.columns
    assert run.stored.engine.rows(rules.sql) == [row]
    assert [len(run.why(each.items)) for each in run.itemsets(min_length=3)] == [1, 1]


def test_item_names_stay_text_when_shown():
    run = sqlminer.mine([["<b>x</b>", "[red]y\x1b[2J"]], min_count=1)
    assert "[red]y\\x1b[2J" in repr(run.rules())
    assert "&lt;b&gt;x&lt;/b&gt;" in run.rules()._repr_html_()
    assert "1 transaction, 2 items" in repr(run)


def test_exports_read_back_without_loss():
    items = ["=1+1", "'quoted", "@a", "-1", 'say "hi", twice', "é"]
    run = sqlminer.mine([items], min_count=1, max_length=2)
    run.level(1).write("items.csv")
    cells = [row["item_1"] for row in csv.DictReader(Path("items.csv").read_text().splitlines())]
    assert not any(cell[0] in "=+-@" for cell in cells)
    assert [cell.removeprefix("'") for cell in cells] == sorted(items)

    expected = [{**dict(row), "conviction": None} for row in run.rules()]
    for name in ("rules.json", "rules.jsonl", "rules.parquet"):
        run.rules().write(name)
    stream = io.BytesIO()
    run.rules().write(stream, "csv")
    assert json.loads(Path("rules.json").read_text()) == expected
    assert list(map(json.loads, Path("rules.jsonl").read_text().splitlines())) == expected
    assert duckdb.sql("FROM 'rules.parquet'").fetchall() == run.rules().fetch()
    assert [json.loads(row["lhs"]) for row in csv.DictReader(io.StringIO(stream.getvalue().decode()))] == [
        row["lhs"] for row in expected
    ]
    run.rules(min_lift=9).write("none.json")
    assert json.loads(Path("none.json").read_text()) == []


def test_a_failed_export_leaves_the_old_file():
    run = sqlminer.mine(TEXTBOOK, min_count=2)
    Path("rules.csv").write_text("old")
    with pytest.raises(SqlminerError):
        run.rules(where="error('stop ' || count)").write("rules.csv")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("rules.csv", "old")]


@pytest.mark.parametrize(
    "slip",
    [
        {"min_support": 0},
        {"min_support": "-1"},
        {"min_support": "nan"},
        {"min_support": "1e999999999"},
        {"min_confidence": 2},
        {"min_count": 0},
        {"min_count": 1.5},
        {"order": "size"},
        {"roll_up": "aisle"},
        {"run": ""},
    ],
    ids=str,
)
def test_wrong_arguments(slip):
    with pytest.raises(UsageError, match="--" + next(iter(slip)).replace("_", "-")):
        sqlminer.mine(TEXTBOOK, **slip)


def test_the_optional_packages_are_optional():
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["pandas", "polars", "pyarrow", "numpy", "psycopg", "pyspark", "py4j", "plotly"]))
import sqlminer
run = sqlminer.mine({TEXTBOOK}, min_count=2)
print(len(run.itemsets().fetch()))
for call in (run.rules().to_pandas, lambda: sqlminer.open("postgresql://localhost/x"), lambda: run.report("r.html")):
    try:
        call()
    except sqlminer.SqlminerError as error:
        print(str(error).rpartition(": ")[2])
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == [
        "13",
        "pip install pandas",
        "pip install '.[postgres]'",
        "pip install '.[report]'",
    ]


def test_a_wrong_keyword_gets_a_suggestion():
    with pytest.raises(TypeError, match="Did you mean 'min_support'"):
        sqlminer.mine([["tea"]], min_suport=0.5)


def test_a_printed_run_has_its_notes():
    run = sqlminer.mine([(1, "tea", 1), (2, "tea", -1)], columns=["tid", "item", "quantity"], min_count=1)
    assert "Note: Left out 1 line" in repr(run)
    assert "Note: Left out 1 line" in run._repr_html_()
