"""The commands."""

import inspect
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import typer.main
from conftest import SHOP, SQLMINER

import sqlminer
from sqlminer.cli import app


@pytest.fixture
def shop():
    shutil.copy(SHOP, "shop.csv")
    sqlminer.mine("shop.csv", min_support="1%", where="store = 'city'", run="city")
    return sqlminer.mine("shop.csv", min_support="1%")


def test_mine_reports_on_stderr_and_prints_rules_on_stdout(cli):
    done = cli("mine", SHOP, "--min-support", "1%")
    assert "1,200 transactions, 34 items" in done.stderr
    assert "Minimum count 12 " in done.stderr
    assert "findings stand for" in done.stdout
    suggested = shlex.split(done.stderr.rpartition("Next: sqlminer ")[2])
    assert "20 of " in cli(*suggested).stdout

    quiet = cli("mine", SHOP, "--min-support", "1%", "--quiet", "--format", "json")
    assert quiet.stderr == ""
    assert len(json.loads(quiet.stdout)) == len(sqlminer.open("shop.duckdb").rules())


def test_nothing_frequent_is_no_error(cli):
    done = cli("mine", "-", "--min-count", "9", "--db", ":memory:", input="tid,item\n1,a\n1,b\n2,a\n2,b\n")
    assert "--min-count 2" in done.stderr
    assert list(Path().iterdir()) == []


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("command", "call"),
    [
        (
            "rules --rhs butter --min-confidence 30% --non-redundant --measures phi,zhang",
            lambda run: run.rules(rhs="butter", min_confidence=0.3, non_redundant=True, measures=["phi", "zhang"]),
        ),
        (
            "itemsets --maximal --contains jam --limit 3",
            lambda run: run.itemsets(maximal=True, contains="jam", limit=3),
        ),
        ("levels", lambda run: run.levels()),
        ("levels 3 --pruned", lambda run: run.level(3, pruned=True)),
        ("why jam beer", lambda run: run.why("jam", "beer")),
        ("baskets jam beer", lambda run: run.baskets("jam", "beer")),
        ("recommend pasta limes", lambda run: run.recommend("pasta", "limes")),
        ("compare city shop --limit 2", lambda run: run.compare("city", "shop", limit=2)),
    ],
)
def test_commands_give_the_librarys_rows_and_never_write(cli, shop, command, call):
    name, *arguments = command.split()
    expected = [
        {key: None if value == float("inf") else value for key, value in dict(row).items()} for row in call(shop)
    ]
    before = Path("shop.duckdb").read_bytes()
    # A reader holds the file, so a command that opened it for writing would fail.
    with duckdb.connect("shop.duckdb", read_only=True):
        assert json.loads(cli(name, "shop.duckdb", *arguments, "--format", "json").stdout) == expected != []
        assert cli(name, "shop.duckdb", *arguments).stdout
    assert Path("shop.duckdb").read_bytes() == before


def test_runs_sql_drop_and_version(cli, shop):
    row, _ = json.loads(cli("runs", "shop.duckdb", "--format", "json").stdout)
    assert (row["run"], row["transactions"], row["items"], row["min_count"]) == ("shop", 1200, 34, 12)
    assert "-- Join" in cli("sql", "shop.duckdb", "--level", "3").stdout
    for run in ("shop", "city"):
        cli("drop", "shop.duckdb", run)
    assert cli("runs", "shop.duckdb").stdout == "0 runs\n"
    assert cli("--version").stdout == f"sqlminer {sqlminer.__version__}\n"


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("mine shop.csv --min-support 5", 2, "5% or --min-count 5"),
        ("mine shop.csv --tid nope", 1, "order_id"),
        ("mine shop.csv --where 'price > 99' --db new.duckdb", 1, "no transactions"),
        ("mine shop.csv --memory-limit lots", 2, "--memory-limit"),
        ("mine shop.csv --db shop.csv", 1, "not a DuckDB database"),
        ("mine shop.csv --db nowhere/x.duckdb", 1, "Cannot create"),
        ("mine shop.csv -o shop.csv", 2, "not overwritten"),
        ("mine shopp.csv", 1, "shopp.csv"),
        ("mine shopp.duckdb", 1, "no database file"),
        ("mine nosuch://me:secret@127.0.0.1/x", 2, "no driver"),
        ("rules shopp.duckdb", 1, "no database file"),
        ("rules shop.duckdb --run shoop", 1, "Did you mean 'shop'"),
        ("rules shop.duckdb --schema other", 1, "no runs"),
        ("rules shop.duckdb --where 'lft > 1'", 1, "lft"),
        ("rules shop.duckdb --format xml", 2, "--format"),
        ("rules shop.duckdb -o shop.csv", 2, "not overwritten"),
        ("rules shop.duckdb -o shop.duckdb --format csv", 2, "not overwritten"),
        ("levels shop.duckdb --pruned", 2, "need a level"),
        ("drop shopp.duckdb shop", 1, "no database file"),
    ],
)
@pytest.mark.slow
def test_a_slip_gets_a_sentence_and_changes_no_file(cli, shop, command, code, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = cli(*shlex.split(command), code=code)
    assert words in done.stderr
    assert "secret" not in done.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.slow
def test_a_locked_or_corrupt_database(process, shop):
    with duckdb.connect("shop.duckdb"):
        assert "locked" in process("rules", "shop.duckdb", code=1).stderr
    Path("shop.duckdb").write_bytes(Path("shop.duckdb").read_bytes()[:20_000])
    assert "corrupt" in process("rules", "shop.duckdb", code=1).stderr


@pytest.mark.slow
def test_a_closed_pipe_and_a_full_device(shop):
    command = [*SQLMINER, "rules", "shop.duckdb", "--run", "shop", "--min-confidence", "0", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("lhs,rhs")
        process.stdout.close()
        assert process.stderr.read() == "The output was closed before all of it was written.\n"
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "Error: No space left on device.\n")


def test_help_groups_the_flags_and_needs_no_engine(process):
    code = "import sys, sqlminer.cli; print({'duckdb', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    sections = process("mine", "--help").stdout.split("\n\n")
    assert [section.partition(":")[0] for section in sections if "  --min-count N" in section] == ["What to find"]


@pytest.mark.parametrize("name", ["mine", "script", "rules", "itemsets", "recommend", "compare", "why", "baskets"])
def test_a_commands_flags_are_the_librarys_keywords(name):
    function = getattr(sqlminer, name) if name in ("mine", "script") else getattr(sqlminer.Run, name)
    keywords = set(inspect.signature(function).parameters) - {"self", "progress", "fetch_progress", "plan", "columns"}
    flags = {each.name for each in typer.main.get_command(app).commands[name].params}
    assert keywords <= flags
    assert flags - keywords <= {"db", "run", "schema", "format", "output", "quiet", "sort", "limit"}


@pytest.mark.slow
def test_compiled_templates_are_kept_where_that_is_safe(process, cli):
    cli("mine", SHOP, "--min-support", "5%")
    expected, folder = cli("rules", "shop.duckdb").stdout, Path("cache", "sqlminer").resolve()

    def ask():
        assert (
            process("rules", "shop.duckdb", env=os.environ | {"XDG_CACHE_HOME": str(folder.parent)}).stdout == expected
        )
        return {file: file.read_bytes() for file in folder.glob("*")}

    for file, code in ask().items():
        file.write_bytes(code[:20])
    assert min(map(len, ask().values())) > 20
    shutil.rmtree(folder)
    folder.mkdir()
    folder.chmod(0o777)
    assert not ask()


def test_a_question_says_which_of_several_runs_it_reads(cli):
    sqlminer.mine([["tea", "jam"]], min_count=1, db="two.duckdb", run="old")
    assert "latest" not in cli("rules", "two.duckdb").stderr
    sqlminer.mine([["tea", "ham"]], min_count=1, db="two.duckdb", run="new")
    assert "run new, the latest of 2" in cli("rules", "two.duckdb").stderr
    assert "latest" not in cli("rules", "two.duckdb", "--run", "old").stderr


def test_a_table_shortens_a_long_basket(cli):
    sqlminer.mine([list(range(100, 140))], min_count=1, max_length=1, db="long.duckdb")
    assert "129 and 10 more}" in cli("baskets", "long.duckdb", "100").stdout
    assert "139" in cli("baskets", "long.duckdb", "100", "--format", "csv").stdout
