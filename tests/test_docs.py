"""The manual matches the product: its examples run, and it leaves nothing out."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import duckdb
import pytest
import typer.main
from conftest import ROOT

import sqlminer
from sqlminer.cli import app
from sqlminer.model.questions import BASIC_MEASURES, FURTHER_MEASURES

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = typer.main.get_command(app).commands


def examples(page):
    return re.findall(r"^```(sh|python|sql)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def beside_the_fixtures(in_scratch_folder):
    shutil.copytree(ROOT / "fixtures", "fixtures")


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(cli, page):
    if "sqlminer report" in page.read_text():
        pytest.importorskip("plotly", reason="needs the report extra")
    if "from mlxtend." in page.read_text():
        pytest.importorskip("mlxtend", reason="needs the benchmark extra")
    names = {}
    for language, code in examples(page):
        if language == "sh":
            for line in code.splitlines():
                program, *arguments = shlex.split(line)
                assert program == "sqlminer"
                cli(*arguments)
        elif language == "python":
            exec(code, names)
        else:
            with duckdb.connect("shop.duckdb", read_only=True) as connection:
                assert all(connection.execute(query).fetchall() for query in code.split(";")[:-1])


def test_the_readme_shows_real_output(cli):
    command, shown = re.search(r"/sqlminer (mine .*?)\n.*?```text\n(.*?)```", PAGES[0].read_text(), re.DOTALL).groups()
    done = cli(*shlex.split(command))
    assert set(shown.splitlines()) <= set((done.stderr + done.stdout).splitlines())


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_flag_is_documented(name):
    manual = (ROOT / "docs" / "commands.md").read_text()
    assert f"`sqlminer {name} " in manual
    spellings = [spelling for option in COMMANDS[name].params for spelling in option.opts + option.secondary_opts]
    flags = {spelling for spelling in spellings if spelling.startswith("-")}
    assert flags <= set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", manual))
    assert "Examples:" in COMMANDS[name].epilog


def test_every_measure_and_public_name_is_documented():
    measures, python = ((ROOT / "docs" / name).read_text() for name in ("measures.md", "python.md"))
    assert [name for name in BASIC_MEASURES + FURTHER_MEASURES if f"| `{name}` |" not in measures] == []
    methods = [name for name, _ in inspect.getmembers(sqlminer.Run) if name[0] != "_"]
    methods += [name for name in vars(sqlminer.Result) if name[0] != "_"]
    assert [name for name in sqlminer.__all__ + methods if not re.search(rf"[`=]{name}\b", python)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not Path(page.parent, target).exists()] == []


def test_the_manual_names_each_flag_that_a_script_lacks():
    mine, script = ({each.opts[0] for each in COMMANDS[name].params} for name in ("mine", "script"))
    page = (ROOT / "docs" / "warehouses.md").read_text()
    lacks = re.search(r"A script takes every flag of `mine` except(.*?)\n\n", page, re.DOTALL)[1]
    assert set(re.findall(r"--[a-z-]+", lacks)) == mine - script - {
        "source",
        "--sort",
        "--format",
        "--limit",
        "--quiet",
    }


def test_every_mining_template_is_explained():
    page = (ROOT / "sql" / "mine" / "README.md").read_text()
    names = [path.relative_to(ROOT / "sql" / "mine").with_suffix("") for path in ROOT.glob("sql/mine/**/*.sql")]
    assert [name for name in names if f"`{name.as_posix()}`" not in page] == []
