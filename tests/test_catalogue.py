"""Stored runs: their names, their replacement, and what is left behind."""

import duckdb
import oracle
import pytest
from oracle import TEXTBOOK, itemsets_of

import sqlminer
from sqlminer import SqlminerError, UsageError

AWKWARD = ["it's", 'a "b"', "x, y", "{{ 1 }}", "back\\slash", "100%", "${x}", "two\n\nlines", "%s", "é;--"]


class Stop(Exception):
    pass


def stop(level):
    raise Stop


def names(warehouse):
    return [row.run for row in sqlminer.runs(warehouse.connection, schema=warehouse.schema).fetch()]


@pytest.mark.on_trino
def test_replacing_and_dropping_leave_nothing_behind(every_engine):
    table = every_engine.load_baskets(TEXTBOOK)
    before = every_engine.engine.relations()
    first = every_engine.mine(table, min_count=2, max_length=3)
    with pytest.raises(Stop):
        every_engine.mine(table, min_count=1, progress=stop)
    assert len(first.itemsets()) == len(every_engine.select(f"{table}_itemsets")) == 13

    every_engine.mine(table, min_count=3, max_length=1, rules=False)
    assert names(every_engine) == [table]
    assert len(every_engine.select(f"{table}_itemsets")) == 3
    shown = {name for name in every_engine.relations() if not name.startswith("_")}
    assert shown == {
        "runs",
        *(f"{table}_{name}" for name in ("itemsets", "levels", "level_1", "candidates_1")),
    }
    with pytest.raises(SqlminerError, match="replaced or dropped"):
        first.rules().fetch()

    sqlminer.drop(every_engine.connection, table, schema=every_engine.schema)
    assert every_engine.relations() == {"runs"}
    assert names(every_engine) == []
    assert [each for each in every_engine.engine.relations() if each.schema != every_engine.schema] == before


def test_a_run_is_replaced_only_by_its_own_source_or_by_name(quick_engine):
    table = quick_engine.load_baskets(TEXTBOOK)
    assert quick_engine.mine(table, min_count=2).name == table
    assert quick_engine.mine(table, min_count=2, where="tid > 1").name == f"{table}_2"
    assert quick_engine.mine(table, min_count=3, where="tid > 1").name == f"{table}_2"
    assert quick_engine.mine(table.upper(), min_count=3).name == table
    assert names(quick_engine) == [table, f"{table}_2"]

    words = quick_engine.load_baskets([["a", "b"]])
    quick_engine.mine(words, min_count=1, run=table)
    assert quick_engine.select(f"{table}_level_2", "item_1, item_2") == [("a", "b")]
    assert sqlminer.open(quick_engine.connection, schema=quick_engine.schema).transactions == 1


def test_other_peoples_relations_are_never_replaced(quick_engine):
    table, schema = quick_engine.load_baskets(TEXTBOOK), quick_engine.schema
    quick_engine.run(f"CREATE VIEW {schema}.{table}_rules AS SELECT 42 AS answer")
    with pytest.raises(SqlminerError, match="not sqlminer's"):
        quick_engine.mine(table, min_count=2, run=table)
    run = quick_engine.mine(table, min_count=2)
    assert run.name == f"{table}_2"
    sqlminer.drop(quick_engine.connection, run.name, schema=schema)
    assert quick_engine.select(f"{table}_rules") == [(42,)]

    quick_engine.engine.run(f"DROP TABLE {schema}.runs", f"CREATE TABLE {schema}.runs (miles INTEGER)")
    with pytest.raises(SqlminerError, match="--schema"):
        quick_engine.mine(table, min_count=2)


@pytest.mark.on_trino
def test_awkward_items_and_columns_stay_text(every_engine):
    table = every_engine.load([(tid, item) for tid in (1, 2) for item in AWKWARD], ("order", 'Line "`Item'))
    run = every_engine.mine(table, tid="order", item='Line "`Item', min_count=2, max_length=2, exclude="100%")
    kept = [item for item in AWKWARD if item != "100%"]
    assert itemsets_of(run.itemsets()) == oracle.frequent([kept] * 2, 2, max_length=2)
    assert run.why(kept).fetch()[0].items == sorted(kept)
    assert run.level(1).to_arrow()["item_1"].to_pylist() == sorted(kept)


def test_awkward_schema_table_and_run_names(quick_engine):
    quick_engine.schema = 'My "Select" schema'
    table = quick_engine.load([(1, "a")], name="Order's %s Lines")
    quick_engine.mine(table, min_count=1, run='Group "by"')
    assert quick_engine.select('Group "by"_level_1') == [("a", 1, 1.0)]
    assert quick_engine.mine(table, min_count=1).name == "order's %s lines"


def test_names_that_an_engine_cannot_hold_are_refused(postgres, spark):
    with pytest.raises(UsageError, match=r"63 bytes.*--run"):
        postgres.mine("orders", min_count=1, run="é" * 30)
    with pytest.raises(UsageError, match="letters, digits and _"):
        spark.mine("orders", min_count=1, run="my run")


@pytest.mark.parametrize("name", ["moved", "sqlminer"])
def test_plain_duckdb_reads_a_renamed_or_attached_file(tmp_path, name):
    sqlminer.mine(TEXTBOOK, min_count=2, order="name", db="first.duckdb")
    path = (tmp_path / "first.duckdb").rename(f"{name}.duckdb")
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{path}' AS other (READ_ONLY)")
        [(version,)] = connection.execute(
            "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'other'"
        ).fetchall()
        assert version.startswith("v1.")
        for view, rows in (
            ("itemsets", 13),
            ("levels", 4),
            ("level_2", 6),
            ("candidates_3", 6),
            ("transactions", 23),
        ):
            assert len(connection.execute(f"FROM other.sqlminer.baskets_{view}").fetchall()) == rows
    queries = sqlminer.open(path).sql(level=3, explore=True).split(";")[:-1]
    with duckdb.connect(path, read_only=True) as connection:
        assert [len(connection.execute(query).fetchall()) for query in queries] == [6, 4, 2]
    assert len(sqlminer.mine(TEXTBOOK, min_count=3, db=path).itemsets()) == 6


@pytest.mark.parametrize(
    ("columns", "rows", "options"),
    [
        (("tid", "items"), [(1, "a,b"), (2, "a, c"), (3, None)], {"layout": "list"}),
        (("tid", "a", "b", "c"), [(1, 1, 1, 0), (2, 2, 0, 1), (3, 0, 0, 0)], {"layout": "onehot"}),
        (("tid", "x", "y", "z"), [(1, "a", "b", " "), (2, "c", None, "a"), (3, None, "", None)], {"layout": "baskets"}),
    ],
)
def test_other_layouts_are_mined_in_place(every_engine, columns, rows, options):
    run = every_engine.mine(every_engine.load(rows, columns), min_count=1, max_length=2, rules=False, **options)
    assert run.transactions == 3
    assert itemsets_of(run.itemsets()) == oracle.frequent(["ab", "ac"], 1)


def test_the_table_layout_is_mined_in_place(every_engine):
    rows = [(1, 20, "S"), (2, 30, "S"), (3, 45, None), (4, None, "L"), (5, 60, "L")]
    table = every_engine.load(rows, ("tid", "age", "size"))
    run = every_engine.mine(table, layout="table", bins=2, min_count=1, max_length=2, rules=False)
    records = [["age=20..30", "size=S"]] * 2 + [["age=45..60"], ["size=L"], ["age=45..60", "size=L"]]
    assert itemsets_of(run.itemsets()) == oracle.frequent(records, 1)


@pytest.mark.on_trino
def test_db_only_reads_the_source(every_engine):
    table = every_engine.load([(tid, item, 0.5) for tid in (1, 2) for item in AWKWARD], ("tid", "item", "price"))
    run = every_engine.mine(table, min_count=2, max_length=2, db="local.duckdb")
    assert itemsets_of(run.itemsets()) == oracle.frequent([AWKWARD] * 2, 2, max_length=2)
    assert not every_engine.engine.has_schema(every_engine.schema)
    assert len(run.baskets("it's")) == 2
