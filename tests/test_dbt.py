"""The models that `sqlminer dbt` writes, built by dbt itself."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import oracle
import pytest
from oracle import random_baskets
from servers import PASSWORD, Warehouse, lines

import sqlminer
from sqlminer import SqlminerError, UsageError

BASKETS = [[f"{{{{ {item} }}}}" for item in basket] for basket in random_baskets(1, 150, items=5)]
EXPECTED = oracle.frequent(BASKETS, 25)
LONGEST = max(map(len, EXPECTED))


class Project:
    """A dbt project with the seed `orders`."""

    def __init__(self, output, connect):
        pytest.importorskip("dbt.cli", reason="needs dbt")
        self.engine, self.schema, self.connect = output["type"], output["schema"], connect
        Path("dbt_project.yml").write_text(json.dumps({"name": "shop", "profile": "shop"}))
        Path("profiles.yml").write_text(json.dumps({"shop": {"target": "test", "outputs": {"test": output}}}))
        Path("seeds").mkdir()
        Path("seeds/orders.csv").write_text(
            "tid,item\n" + "".join(f"{tid},{item or ''}\n" for tid, item in lines(BASKETS))
        )

    def write(self, run="orders", **options):
        sqlminer.dbt(
            engine=self.engine, model="orders", run=run, output=f"models/{run}", **{"min_count": 25, **options}
        )

    def build(self, *arguments):
        """The names of the models and tests that did not succeed, with their status."""
        command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", "build", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"DO_NOT_TRACK": "1"})
        assert Path("target/run_results.json").exists() and "Deprecat" not in done.stdout, done.stdout
        results = json.loads(Path("target/run_results.json").read_text())["results"]
        assert not [each["message"] for each in results if each["status"] == "error"]
        return {
            each["unique_id"].split(".")[2]: each["status"]
            for each in results
            if each["status"] not in ("success", "pass")
        }

    def run(self, sql):
        with closing(self.connect()) as connection:
            return Warehouse(connection).engine.rows(sql.format(self.schema))

    def rules(self, run="orders"):
        found = self.run(f"SELECT lhs, rhs, count FROM {{}}.{run}_rules")
        return {(frozenset(lhs), frozenset(rhs)): count for lhs, rhs, count in found}


@pytest.fixture
def on_duckdb():
    return Project({"type": "duckdb", "path": "shop.duckdb", "schema": "main"}, lambda: duckdb.connect("shop.duckdb"))


@pytest.fixture
def on_postgres(postgres, postgres_url):
    import psycopg

    output = {"type": "postgres", "host": "127.0.0.1", "port": urlsplit(postgres_url).port, "dbname": "postgres"}
    output |= {"user": "owner", "password": PASSWORD, "schema": postgres.schema, "threads": 2}
    return Project(output, lambda: psycopg.connect(postgres_url, autocommit=True))


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["on_duckdb", "on_postgres"])
def test_the_models_build_twice_under_a_view(engine, request, duck):
    project, flags = request.getfixturevalue(engine), {"rhs": ["{{ 1 }}"], "lhs_any": ["{{ 2*", "{{ 3 }}"]}
    project.write(max_length=LONGEST + 1)
    project.write("target", max_length=LONGEST + 1, min_confidence=0.1, **flags)
    assert project.build() == {}
    project.run("CREATE VIEW {0}.dashboard AS SELECT count(*) AS n FROM {0}.orders_rules")
    assert project.rules() == oracle.rules(EXPECTED, 0.5) != {}
    sides = {"rhs": ["{{ 1 }}"], "lhs_any": ["{{ 2 }}", "{{ 3 }}"]}
    assert project.rules("target") == oracle.rules_for(EXPECTED, 0.1, sides) != {}

    project.write(max_length=LONGEST + 1, min_confidence=0.2)
    assert project.build("--select", "tag:orders") == {}
    assert project.run("SELECT n FROM {}.dashboard") == [(len(oracle.rules(EXPECTED, 0.2)),)]
    assert {frozenset(items): n for items, n in project.run("SELECT items, count FROM {}.orders_itemsets")} == EXPECTED

    run = duck.mine(duck.load_baskets(BASKETS), min_count=25, run="orders")
    levels = project.run("SELECT * FROM {}.orders_levels ORDER BY level")
    assert [row[:5] for row in levels] == [row[:5] for row in run.levels()]
    described = json.loads(Path("target/manifest.json").read_text())["nodes"]
    for name in ("orders_rules", "orders_itemsets", "orders_levels"):
        stored = duck.engine.columns(f"FROM {duck.schema}.{name}")
        assert list(described[f"model.shop.{name}"]["columns"]) == [column.name for column in stored]


@pytest.mark.slow
def test_a_short_or_large_run_fails_its_tests_and_a_python_model_mines(on_duckdb):
    on_duckdb.write("short", max_length=2, by="tid % 2", min_count=10)
    on_duckdb.write("large", max_length=3, max_rows=10)
    Path("models/in_python.py").write_text(
        "import sqlminer\n\n"
        "def model(dbt, session):\n"
        "    return sqlminer.mine(dbt.ref('orders'), min_count=25).rules()\n"
    )
    faults = on_duckdb.build()
    assert {name for name, status in faults.items() if status == "fail"} == {
        "short_is_not_cut_short_by_max_length",
        "large_level_3_is_within_max_rows",
    }
    assert [status for name, status in faults.items() if name.endswith(("candidates_3", "large_rules"))] == [
        "skipped"
    ] * 2
    assert on_duckdb.run("SELECT count(DISTINCT segment) FROM short_itemsets") == [(2,)]
    assert on_duckdb.run("SELECT count(*) FROM in_python") == [(len(oracle.rules(EXPECTED, 0.5)),)]
    warned = on_duckdb.build("--select", "tag:short,resource_type:test", "--vars", "sqlminer_cut_short: warn")
    assert warned == {"short_is_not_cut_short_by_max_length": "warn"}


def test_writing_again_replaces_its_own_files_and_no_others(cli):
    command = ["dbt", "--engine", "duckdb", "--model", "shop.orders", "--min-count", 2, "-o", "models"]
    assert "orders_rules, orders_itemsets, orders_levels" in cli(*command, "--max-length", 4).stderr
    assert "{{ source('shop', 'orders') }}" in Path("models/orders__01_transactions.sql").read_text()
    Path("models/theirs.sql").write_text("SELECT 1")
    cli(*command, "--max-length", 2, "--no-rules")
    assert not [path for path in Path("models").iterdir() if "level_3" in path.name or "rules" in path.name]
    assert Path("models/theirs.sql").exists()

    before = {path: path.read_text() for path in Path("models").iterdir()}
    with pytest.raises(SqlminerError, match="folder of their own"):
        sqlminer.dbt(engine="duckdb", model="other", min_count=2, max_length=2, output="models")
    assert {path: path.read_text() for path in Path("models").iterdir()} == before


@pytest.mark.parametrize(
    "options", [{"model": "x') }}"}, {"run": "../x"}, {"schema": "a b"}, {"run": "x" * 40}], ids=str
)
def test_names_that_dbt_could_not_take_are_refused(options):
    with pytest.raises(UsageError):
        sqlminer.dbt(
            **{"engine": "postgres", "model": "orders", "min_count": 2, "max_length": 2, "output": "m", **options}
        )
    assert not Path("m").exists()
