"""Runs that a release stored still open, and give the answers that it gave. See stored_runs.py."""

import gzip
import json
from pathlib import Path

import duckdb
import pytest
from attrs import fields
from oracle import TEXTBOOK
from servers import PASSWORD
from stored_runs import COMMON, FROM_FILES, RUNS, answers, psql

import sqlminer
from sqlminer import SqlminerError
from sqlminer.model.settings import Settings
from sqlminer.store.publishing import LOG
from sqlminer.store.stored_format import KEYS

FORMATS = sorted(Path(__file__).with_name("formats").iterdir())


def frozen(folder, name):
    return gzip.decompress(Path(folder, f"{name}.gz").read_bytes())


def check_answers(run, folder, engine):
    """An answer may gain columns, after those that it had."""
    found = answers(run)
    for question, rows in json.loads(frozen(folder, "answers.json"))[engine][run.name].items():
        assert len(found[question]) == len(rows), question
        if question == "compare":
            # What was unknown is counted now, which also moves the rule in the order.
            by_rule = {(*row["lhs"], None, *row["rhs"]): row for row in found[question]}
            found[question] = [by_rule[*row["lhs"], None, *row["rhs"]] for row in rows]
            for now, then in zip(found[question], rows, strict=True):
                unknown = [name for name in then if then[name] is None]
                now |= {name: then[name] for name in [*unknown, *["support_gap"] * bool(unknown)]}
        for now, then in zip(found[question], rows, strict=True):
            assert list(now.items())[: len(then)] == list(then.items()), question


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name, scope="module")
def folder(request):
    return request.param


@pytest.fixture
def file(folder):
    Path("runs.duckdb").write_bytes(frozen(folder, "runs.duckdb"))
    return Path("runs.duckdb")


@pytest.fixture(scope="module")
def restored(folder, postgres_url):
    """The URLs of a restored dump: its owner's, and that of a role that can only read."""
    name = f"format_{folder.name}"
    psql(postgres_url, f"CREATE DATABASE {name}; CREATE ROLE {name} LOGIN PASSWORD '{PASSWORD}'")
    owner = f"{postgres_url.removesuffix('postgres')}{name}"
    psql(owner, frozen(folder, "postgres.sql").decode())
    psql(owner, f"GRANT pg_read_all_data TO {name}; ALTER ROLE {name} SET default_transaction_read_only = on")
    return owner, owner.replace("owner", name)


@pytest.mark.sampled
@pytest.mark.parametrize("name", [*RUNS, *FROM_FILES])
def test_in_duckdb_without_write_access(folder, file, name):
    # While a reader holds the file, DuckDB refuses to open it for writing.
    with duckdb.connect(file, read_only=True):
        check_answers(sqlminer.open(file, name), folder, "duckdb")
    assert file.read_bytes() == frozen(folder, "runs.duckdb")


@pytest.mark.parametrize("name", RUNS)
def test_in_postgres_without_write_access(folder, restored, name):
    with sqlminer.open(restored[1], name) as run:
        check_answers(run, folder, "postgres")


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_new_runs_live_beside_old_ones(folder, request, engine):
    target = request.getfixturevalue("file") if engine == "duckdb" else request.getfixturevalue("restored")[0]
    with sqlminer.mine(target, table="orders", run="new", **COMMON | {"where": "quantity < 99"}) as new:
        assert len(new.compare("new", "labels")) > 0
    sqlminer.drop(target, "new")
    with sqlminer.open(target, "labels") as old:
        check_answers(old, folder, engine)


def test_mining_an_old_runs_source_again_replaces_it(file):
    for name in [*RUNS[1:], *FROM_FILES]:
        sqlminer.drop(file, name)
    with duckdb.connect(file) as connection:
        connection.execute("UPDATE sqlminer.runs SET run = 'orders'")
    assert sqlminer.mine(file, table="orders", **COMMON).replaced


@pytest.mark.parametrize(
    "change",
    [
        "format_version = 99, details = 'unknown'",
        """settings = replace(settings, '{', '{"later": 1, ')""",
        """details = replace(details, '"source": {', '"source": {"later": 1, ')""",
    ],
    ids=["format", "setting", "detail"],
)
def test_what_a_later_sqlminer_stored_is_refused_and_left_alone(quick_engine, change):
    table, schema = quick_engine.load_baskets(TEXTBOOK), quick_engine.schema
    quick_engine.mine(table, min_count=2)
    quick_engine.change(f"{schema}.{'runs' if quick_engine.engine.dialect.deletes_rows else LOG}", change)
    for call in (
        lambda: sqlminer.open(quick_engine.connection, schema=schema),
        lambda: quick_engine.mine(table, min_count=2, run=table),
        lambda: sqlminer.drop(quick_engine.connection, table, schema=schema),
    ):
        with pytest.raises(SqlminerError, match="Upgrade sqlminer"):
            call()
    assert quick_engine.mine(table, min_count=2).name == f"{table}_2"
    assert len(quick_engine.select(f"{table}_itemsets")) == 13


def test_only_working_state_is_left_out_of_the_format():
    unstored = {field.name for kind, keys in KEYS.items() for field in fields(kind) if field.name not in keys}
    in_memory = {"columns"}
    assert unstored - {*KEYS[Settings], *in_memory} == {
        "skip_rows_without_tid",
        "hashes_tids",
        "spellings",
        "lineage",
        "by_ignores",
        "later",
    }
    assert {field.name for field in fields(Settings)} == set(KEYS[Settings])


def test_settings_come_back_as_they_were_given(duck):
    options = {"min_support": "1/3", "min_confidence": 0, "rules": False, "exclude": [5], "keep_returns": True}
    mined = duck.mine(duck.load_baskets(TEXTBOOK), **options)
    assert sqlminer.open(duck.connection, schema=duck.schema).settings == mined.settings
