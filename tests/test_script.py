"""Stand-alone scripts, run by each engine's own client."""

import json
import os
import shutil
import subprocess
import sysconfig
from contextlib import closing
from pathlib import Path

import duckdb
import oracle
import pytest
from conftest import SPARK_FOR_TINY_TABLES
from oracle import itemsets_of, random_baskets, rules_of
from servers import lines, postgres_programs

import sqlminer
from sqlminer import UsageError

BASKETS = random_baskets(1, 150, items=6)
EXPECTED = oracle.frequent(BASKETS, 6, max_length=4)


@pytest.fixture
def execute(quick_engine, request):
    """Writes a script for the engine and runs it without sqlminer. Returns the client's complaint, if any."""

    def run(**options):
        name = quick_engine.engine.dialect.name
        Path("mine.sql").write_text(sqlminer.script(engine=name, schema=quick_engine.schema, **options))
        if name == "postgres":
            client = [
                postgres_programs() / "psql",
                request.getfixturevalue("postgres_url"),
                "-v",
                "ON_ERROR_STOP=1",
                "-f",
                "mine.sql",
            ]
            return subprocess.run(client, capture_output=True, text=True).stderr
        try:
            if name == "clickhouse":
                # A session of its own, which has none of the adapter's settings.
                with closing(pytest.importorskip("chdb").connect(":memory:")) as session:
                    session.query(Path("mine.sql").read_text())
                return ""
            with quick_engine.connection.cursor() as cursor:
                cursor.execute(Path("mine.sql").read_text()).fetchall()
        except Exception as error:
            return str(error)
        return ""

    return run


def test_a_script_leaves_the_same_run_and_can_be_run_again(quick_engine, execute):
    table = quick_engine.load_baskets(BASKETS)
    levels = [row[:5] for row in quick_engine.mine(table, min_count=6, max_length=4).levels().fetch()]
    for max_length in (7, 1, 4):
        assert not execute(table=table, min_support="4%", max_length=max_length)
    run = sqlminer.open(quick_engine.connection, schema=quick_engine.schema)
    assert itemsets_of(run.itemsets()) == EXPECTED
    assert rules_of(run.rules()) == oracle.rules(EXPECTED, 0.5)
    assert [row[:5] for row in run.levels().fetch()] == levels
    assert len(run.baskets(5)) == EXPECTED[frozenset([5])]
    assert len(quick_engine.select("runs")) == 1
    assert f"{table}_level_5" not in quick_engine.relations()
    sqlminer.drop(quick_engine.connection, table, schema=quick_engine.schema)
    assert quick_engine.relations() == {"runs"}


def test_a_script_replaces_no_one_elses_view(quick_engine, execute):
    table, schema = quick_engine.load_baskets(BASKETS), quick_engine.schema
    quick_engine.run(f"CREATE VIEW {schema}.{table}_rules AS SELECT 42 AS answer")
    assert "not made by sqlminer" in execute(table=table, min_count=6, max_length=2)
    assert quick_engine.relations() == {f"{table}_rules"}


def test_spark_sql_runs_a_script(java_and_pyspark, cli):
    Path("orders.json").write_text(
        "\n".join(json.dumps({"tid": tid, "item": item}) for tid, item in lines(BASKETS))
        + "".join(f'\n{{"tid": {tid}, "item": 5, "quantity": -1}}' for tid in range(9))
    )
    options = ["--engine", "spark", "--table", "orders", "--min-count", "6"]
    scripts = [cli("script", *options, "--max-length", length).stdout for length in (1, 4)]
    scripts.append(cli("script", *options, "--max-length", 3, "--rhs", "1*", "--lhs", 0, "--run", "target").stdout)
    Path("mine.sql").write_text(
        f"CREATE TEMPORARY VIEW orders USING json OPTIONS (path 'orders.json');\n{''.join(scripts)}\n"
        "INSERT OVERWRITE DIRECTORY 'rules' USING parquet SELECT * FROM sqlminer.orders_rules;\n"
        "INSERT OVERWRITE DIRECTORY 'target' USING parquet SELECT * FROM sqlminer.target_rules;\n"
    )
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    client = [shutil.which("spark-sql", path=path), "--master", "local[2]"]
    for setting in (SPARK_FOR_TINY_TABLES | {"spark.ui.enabled": "false"}).items():
        client += ["--conf", "=".join(setting)]
    done = subprocess.run(
        [*client, "-f", "mine.sql"],
        capture_output=True,
        text=True,
        env=os.environ | {"PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"},
    )
    assert done.returncode == 0, done.stderr[-3000:]
    for_target = oracle.rules_for(oracle.frequent(BASKETS, 6, max_length=3), 0.5, {"lhs": [0], "rhs": [1]})
    for folder, expected in (("rules", oracle.rules(EXPECTED, 0.5)), ("target", for_target)):
        found = duckdb.sql(f"SELECT lhs, rhs, count FROM '{folder}/*.parquet'").fetchall()
        assert {(frozenset(lhs), frozenset(rhs)): count for lhs, rhs, count in found} == expected != {}


def test_a_script_needs_a_threshold():
    with pytest.raises(UsageError, match="--min-support"):
        sqlminer.script(engine="duckdb", table="orders", max_length=3)


@pytest.mark.parametrize(("keep_returns", "transactions"), [(False, 2), (True, 3)])
def test_a_script_leaves_returns_out_as_mine_does(quick_engine, execute, keep_returns, transactions):
    table = quick_engine.load(
        [(1, "a", "kg", 2), (2, "a", "kg", -1), (3, "a", "kg", None)], ("tid", "item", "units", "Order Qty")
    )
    assert not execute(table=table, min_count=1, max_length=1, keep_returns=keep_returns)
    run = sqlminer.open(quick_engine.connection, schema=quick_engine.schema)
    assert run.transactions == len(run.baskets("a")) == transactions


def test_a_script_stores_no_password(quick_engine, execute):
    query = f"SELECT * FROM {quick_engine.load_baskets(BASKETS)} WHERE 'host=db password=hunter2' <> ''"
    assert not execute(query=query, min_count=6, max_length=1)
    assert "hunter2" not in repr(quick_engine.select("runs"))
    assert (
        len(sqlminer.open(quick_engine.connection, schema=quick_engine.schema).baskets(5)) == EXPECTED[frozenset([5])]
    )


@pytest.mark.parametrize("flags", [{"rhs": ["2"]}, {"lhs_only": ["0", "1*"], "rhs_any": ["2", "3"]}], ids=str)
def test_a_script_for_a_target(quick_engine, execute, flags):
    table, options = quick_engine.load_baskets(BASKETS), {"min_count": 6, "max_length": 4, "min_confidence": 0.1}
    levels = [row[:5] for row in quick_engine.mine(table, **options, **flags).levels().fetch()]
    assert not execute(table=table, **options, **flags)
    run = sqlminer.open(quick_engine.connection, schema=quick_engine.schema)
    assert rules_of(run.rules()) == oracle.rules_for(EXPECTED, 0.1, flags) != {}
    assert itemsets_of(run.itemsets()) == oracle.wanted(EXPECTED, flags)
    assert [row[:5] for row in run.levels().fetch()] == levels
    assert "There is no item 7*" in execute(table=table, rhs="7*", **options)


def test_a_script_takes_a_pattern_to_exclude_and_an_expression_for_segments(quick_engine, execute):
    table = quick_engine.load_baskets([["ab", "ac", "a*", "b"]] * 6)
    for exclude, left in (("*b", {"ac", "a*"}), ("a*", {"ab", "ac", "b"})):
        assert not execute(table=table, min_count=1, max_length=1, exclude=exclude, by="tid % 2")
        run = sqlminer.open(quick_engine.connection, schema=quick_engine.schema)
        assert itemsets_of(run.itemsets(segment=1)) == {frozenset([item]): 3 for item in left}
