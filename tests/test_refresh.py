"""refresh: the same run again, from its source as that is now."""

from pathlib import Path

import duckdb
import oracle
import pytest
from oracle import frequent, random_baskets, rules_of
from servers import PASSWORD, lines

import sqlminer
from sqlminer import LimitError, SqlminerError

OLD, NEW = random_baskets(1, 60, items=6), random_baskets(2, 20, items=3)


def test_in_place_it_keeps_views_and_says_what_changed(quick_engine):
    engine, table, schema = quick_engine.engine, quick_engine.load_baskets(OLD), quick_engine.schema
    old = quick_engine.mine(table, min_count=3, min_confidence=0.6, where="tid >= 0")
    depth, before = len(old.levels()), rules_of(old.rules())
    for view in ("rules", f"level_{depth}"):
        engine.run(f"CREATE VIEW {table}_{view}_of_ours AS SELECT * FROM {schema}.{table}_{view}")
    quick_engine.change(table)
    engine.run(f"INSERT INTO {table} SELECT * FROM {quick_engine.load_baskets(NEW)}")

    run = sqlminer.refresh(quick_engine.connection, table, schema=schema)
    now = oracle.rules(frequent(NEW, 3), 0.6)
    assert rules_of(run.rules()) == now and len(run.levels()) < depth
    assert [engine.count(f"SELECT * FROM {table}_{view}_of_ours") for view in ("rules", f"level_{depth}")] == [
        len(now),
        0,
    ]
    assert "transactions from 60 to 20" in run.summary()
    assert f"({len(now.keys() - before.keys())} new, {len(before.keys() - now.keys())} gone)" in run.summary()
    engine.run(f"DROP VIEW {table}_level_{depth}_of_ours")
    assert quick_engine.mine(table, min_count=3, where="tid >= 0").name == table


@pytest.mark.slow
def test_files_are_read_as_before_from_any_folder(cli, monkeypatch):
    Path("in [1]").mkdir()
    monkeypatch.chdir("in [1]")
    Path("a.csv").write_text("x|1\ny|1\nx|2\n")
    Path("names.csv").write_text("code,name\nx,Tea\n")
    reading = ["--no-header", "--delimiter", "|", "--tid", 2, "--item", 1, "--labels", "names.csv"]
    cli("mine", "?.csv", *reading, "--min-count", 1, "--db", "../runs.duckdb", "--run", "weekly")
    Path("b.csv").write_text("x|3\nz|3\n")
    monkeypatch.chdir("..")
    said = " ".join(cli("refresh", "runs.duckdb").stderr.split())
    assert "transactions from 2 to 3, itemsets from 3 to 5, rules still 2 (1 new, 1 gone)" in said
    assert [(row.lhs, row.rhs) for row in sqlminer.open("runs.duckdb", "weekly").rules()] == [
        (["y"], ["Tea"]),
        (["z"], ["Tea"]),
    ]
    assert cli("refresh", "runs.duckdb", "--quiet").stderr == ""


def test_a_failure_leaves_the_run():
    source = Path("orders.csv")
    source.write_text("tid,item\n1,a\n1,b\n")
    before = sqlminer.mine(source, min_count=1, max_rows=40).rules().fetch()
    for text, error in (
        ("tid,item\n", SqlminerError),
        ("tid,item\n" + "".join(f"1,{i}\n" for i in "abcde"), LimitError),
    ):
        source.write_text(text)
        with pytest.raises(error):
            sqlminer.refresh("orders.duckdb")
    source.unlink()
    with pytest.raises(SqlminerError, match=r"orders\.csv"):
        sqlminer.refresh("orders.duckdb")
    assert sqlminer.open("orders.duckdb").rules().fetch() == before


def test_what_was_not_stored_is_asked_for():
    with duckdb.connect() as connection:
        sqlminer.mine(lines(OLD), layout="long", db=connection, min_count=3)
        with pytest.raises(SqlminerError, match="--source"):
            sqlminer.refresh(connection)
        assert sqlminer.refresh(connection, source=lines(NEW)).transactions == len(NEW)
        connection.execute("CREATE TABLE orders AS SELECT 1 AS tid, 'a' AS item")
        sqlminer.mine(connection, min_count=1)
        assert sqlminer.refresh(connection, source=[["a"], ["b"], ["c", "d"]]).transactions == 3
        for options, lacking in (({"labels": {"a": "A"}}, "labels"), ({"where": "item <> 'password=x'"}, "password")):
            run = sqlminer.mine(connection, min_count=1, **options)
            with pytest.raises(SqlminerError, match=f"did not store .* {lacking}"):
                sqlminer.refresh(connection, run.name)


def test_a_server_is_reached_again_with_no_stored_password(postgres, postgres_url, monkeypatch):
    table = postgres.load_baskets(OLD)
    sqlminer.mine(f"{postgres_url}?sslmode=disable", table=table, db="copy.duckdb", min_count=3).close()
    with sqlminer.open("copy.duckdb") as run:
        assert run.stored.record.details.recipe.source.count("sslmode=disable") == 1
        assert PASSWORD not in str(run.stored.engine.rows("FROM sqlminer.runs"))
    with pytest.raises(SqlminerError, match="password"):
        sqlminer.refresh("copy.duckdb")
    postgres.engine.run(f"DELETE FROM {table} WHERE tid >= 50")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert sqlminer.refresh("copy.duckdb").transactions == 50
