"""Writes dbt models: the same steps as `mine`, a model each."""

import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from sqlminer.engines.base import Engine
from sqlminer.engines.workspace import Unstored
from sqlminer.inputs.transactions import narrowed
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.level import Level
from sqlminer.model.options import function_of
from sqlminer.model.questions import BASIC_MEASURES
from sqlminer.model.reading import Reading
from sqlminer.model.record import Details, Record
from sqlminer.model.requests import DbtRequest
from sqlminer.model.settings import Settings
from sqlminer.output.export import replacing
from sqlminer.output.unseen import READ_ONCE, Unseen, recorder_for, task_of
from sqlminer.sources.database import long_rows
from sqlminer.store.views import view_queries

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_NOTICE = "Written by `sqlminer dbt` for {}. Writing the models again replaces this file."
_LONGEST_SUFFIX = "__00_stored_segments__dbt_backup"
_RESULTS = {
    "rules": (
        "A row a rule: transactions with the lhs tend to have the rhs too.",
        ["lhs", "rhs", "count", *BASIC_MEASURES],
    ),
    "itemsets": ("A row for each set of items that is frequent.", ["items", "length", "count", "support"]),
    "levels": ("What each level of Apriori tried and kept.", list(Level._fields)),
}
_MEANINGS = {
    "segment": "The value of --by. Each segment is mined apart, against its own number of transactions.",
    "lhs": "The items on the left, in ascending order.",
    "rhs": "The items on the right, in ascending order.",
    "items": "The items, in ascending order.",
    "length": "The number of items.",
    "count": "How many transactions have all the items.",
    "support": "The count as a share of all transactions.",
    "confidence": "Of the transactions with the lhs, the share that have the rhs too.",
    "lift": "How many times as often the sides meet as they would by chance.",
    "coverage": "The share of all transactions that have the lhs.",
    "leverage": "The support, less what chance would give.",
    "conviction": "How many times as often the rule would fail by chance as it does.",
    "level": "The number of items in this level's itemsets.",
    "joined": "How many itemsets the join step made.",
    "pruned": "How many of those had a subset that is not frequent.",
    "candidates": "How many were left to count.",
    "frequent": "How many of those are frequent.",
    "seconds": "Always NULL here. dbt logs the time of each model.",
    "within_limit": "NULL if --max-rows is passed. Raise the threshold, or that limit.",
    "is_complete": "NULL if longer itemsets may be frequent. Raise --max-length, or set sqlminer_cut_short to warn.",
}


@dataclass
class _Model:
    name: str
    sql: str
    about: str
    after: list[str]
    """Models that it does not read, but that must pass first."""
    tests: dict[str, str] = field(default_factory=dict)
    """For each column that must not be NULL, the test's name."""


class _Models(Unstored):
    """Each table is a model. In SQL its name is a token, which becomes ref() once the users' text has been escaped."""

    def __init__(self, engine: Engine, run: str) -> None:
        super().__init__(engine, "", secrets.token_hex(16))
        self.run, self.models = run, list[_Model]()
        self._about, self._gates = "", list[str]()
        self._template = ""
        self._calls: list[str] = []

    def explain(self, about: str) -> None:
        self._about = about

    def render(self, template: str, /, **context: object) -> str:
        self._template = template
        return super().render(template, **context)

    def called(self, function: str, *names: str) -> str:
        self._calls.append(f"{{{{ {function}({', '.join(map(repr, names))}) }}}}")
        return f"{self.token}_{len(self._calls) - 1}_"

    def create(self, name: str, query: str, level: int | None = None) -> str:
        about = self._about or self.engine.dialect.purpose(self._template)
        model = f"{self.run}__{len(self.models) + 1:02}_{name}"
        self.models.append(_Model(model, query, about, self._gates))
        self.tables[name], self._about, self._gates = self.called("ref", model), "", []
        return self.tables[name]

    def gate(self, name: str, query: str, about: str, **tests: str) -> None:
        """A model that the next one waits for."""
        self.explain(about)
        self._gates = [self.create(name, query)]
        self.models[-1].tests = tests

    def text(self, model: _Model) -> str:
        comments = [model.about, _NOTICE.format(self.run), *(f"depends_on: {gate}" for gate in model.after)]
        sql = "".join(f"-- {comment}\n" for comment in comments) + self.engine.dialect.macros.standalone(model.sql)
        escaped = re.sub(r"\{(?=[{%#])", "{{ '{' }}", sql)
        return re.sub(rf"{self.token}_(\d+)_", lambda token: self._calls[int(token[1])], escaped) + "\n"


@dataclass(kw_only=True)
class _Checked(Unseen):
    work: _Models

    def check(self, query: str) -> None:
        self.work.gate("named_items", query, "Fails if a flag names no item.")

    def level_counted(self, k: int) -> None:
        work = self.work
        if k == self.depth:
            candidates = work.render("mine/candidates", source=self.task.source, k=k + 1, inferred=True)
            work.explain("Has a row if a longer itemset could be frequent.")
            work.build("longer", "dbt/longer", candidates=candidates, k=k)
        elif k > 1:
            size = work.render("dbt/size", k=k, max_rows=self.task.settings.max_rows)
            about = f"Stop here if level {k + 1} would be too large."
            work.gate(f"size_{k}", size, about, within_limit=f"level_{k + 1}_is_within_max_rows")


@function_of(DbtRequest)
def dbt(request: DbtRequest) -> list[Path]:
    """Write a dbt model for each step, and their schema.yml, into the folder `output`. Returns the files."""
    if not re.fullmatch(rf"{_NAME}(\.{_NAME})?", request.model):
        raise UsageError(f"--model takes a dbt model's name, or SOURCE.TABLE, unlike {request.model!r}.")
    engine, settings, source = recorder_for(request.engine), request.only(Settings), request.model.split(".")
    run = source[-1] if request.run is None else request.run
    for flag, name in (("--run", run), ("--schema", request.schema or "unset")):
        if not re.fullmatch(_NAME, name):
            raise UsageError(f"{flag} takes only letters, digits and _ here, unlike {name!r}.")
    engine.dialect.check_new_name(run + _LONGEST_SUFFIX)

    work = _Models(engine, run)
    relation = work.called("source" if source[1:] else "ref", *source)
    found = long_rows(engine.dialect, relation, request.only(Reading))
    work.explain(READ_ONCE + " If it has a quantity column, leave out the returns." * (not settings.keep_returns))
    work.create("transactions", narrowed(engine, found))
    task = task_of(work, found, settings)
    queries = _Checked(request.max_length, work=work, task=task).write_steps(work.explain)

    stored = {"itemsets": work.tables["itemsets"]}
    for table in [table for table in queries if table not in stored and table != "levels"]:
        work.explain(f"The {table} as a run keeps them.")
        stored[table] = work.create(f"stored_{table}", queries[table])
    arguments = {"longer": work.tables["longer"], "max_rows": settings.max_rows, "targeted": bool(task.sides)}
    tests = {"within_limit": "is_within_max_rows", "is_complete": "is_not_cut_short_by_max_length"}
    work.gate("checks", engine.render("dbt/checks", tables=stored, **arguments), "What the tests read.", **tests)

    record = Record(run, "", request.model, settings, Details(task.source, list(stored), request.max_length, run))
    tables = {record.table_name(table): model for table, model in stored.items()}
    shown = view_queries(engine, record, tables.__getitem__) | {f"{run}_levels": queries["levels"]}
    results = [
        (f"{run}_{kind}", about, ["segment"] * bool(found.by and kind != "levels") + columns)
        for kind, (about, columns) in _RESULTS.items()
        if f"{run}_{kind}" in shown
    ]
    models = [*work.models, *(_Model(name, shown[name], about, []) for name, about, _ in results)]
    files = {f"{model.name}.sql": work.text(model) for model in models}
    return _write(request.output, files | {"schema.yml": _schema(work, results, request.schema)}, run)


def _schema(work: _Models, results: object, schema: str | None) -> str:
    dialect, source = work.engine.dialect, Path(__file__).with_name("dbt_schema.yml").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined)
    return template.render(
        notice=_NOTICE.format(work.run),
        run=work.run,
        schema=schema,
        results=results,
        steps=work.models,
        meanings=_MEANINGS,
        refills=dialect.views_follow_renames,
        tune=" ".join(dialect.macros.tune().split()),
        analyze=dialect.macros.analyze("{{ this }}"),
    )


def _write(folder: Path, files: dict[str, str], run: str) -> list[Path]:
    """The files of an earlier time go, and no other is touched."""
    notice = _NOTICE.format(run).encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        own = {
            path for path in folder.iterdir() if path.suffix in (".sql", ".yml") and notice in path.read_bytes()[:999]
        }
        paths = [folder / name for name in files]
        if taken := next((path for path in paths if path.exists() and path not in own), None):
            raise SqlminerError(
                f"{taken} was not written for {run}, so it stays. Give these models a folder of their own."
            )
        for path in paths:
            with replacing(path, None) as draft:
                draft.write_text(files[path.name], encoding="utf-8")
        for path in own.difference(paths):
            path.unlink()
    except OSError as error:
        raise SqlminerError(f"Cannot write {error.filename}: {error.strerror}.") from error
    return paths
