"""Writes a stand-alone SQL script: the same steps as `mine`, recorded instead of run."""

import hashlib
from dataclasses import dataclass

from attrs import evolve

from sqlminer import inputs
from sqlminer.engines.dialects import DIALECTS
from sqlminer.engines.recorder import Recorder
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.origin import UNNAMED
from sqlminer.inputs.transactions import narrowed
from sqlminer.mining.steps import all_steps, tables_to_store
from sqlminer.mining.task import Blind, LevelGuide, Step, Task, take
from sqlminer.model.arguments import one_of
from sqlminer.model.options import function_of
from sqlminer.model.plan import Counting
from sqlminer.model.reading import Reading
from sqlminer.model.record import Details, Record
from sqlminer.model.requests import ScriptRequest
from sqlminer.model.secrets import redacted
from sqlminer.model.settings import DEFAULT_MAX_ROWS, Settings
from sqlminer.model.source import Source
from sqlminer.model.version import __version__
from sqlminer.store.catalogue import Catalogue
from sqlminer.store.publishing import Publisher, publisher
from sqlminer.store.views import view_names


@dataclass(kw_only=True)
class _Unseen(Blind):
    """Guides all the steps with no look at the data."""

    work: Workspace
    source: Source
    rhs_depth: int = 0

    def how_to_read(self, source: Source) -> Source:
        return evolve(source, skip_rows_without_tid=True)

    def name_items(self, task: Task) -> Task:
        if patterns := [(pattern,) for names in task.sides.sets for pattern in names]:
            self.work.engine.run(self.work.render("script/matched", source=task.source, patterns=patterns))
        return task

    def settle(self, task: Task) -> tuple[Task, LevelGuide]:
        return task, self

    def recount(self, task: Task) -> LevelGuide:
        return self

    def goes_on(self, k: int, counting: Counting) -> bool:
        if k == self.depth and "figures" not in self.work.tables:
            self.work.build("figures", "script/figures", source=self.source, counting=counting, depth=k)
        return super().goes_on(k, counting)

    def rule_limit(self, r: int) -> None:
        return None

    def rules_go_on(self, r: int) -> bool:
        self.rhs_depth = r
        return True


@function_of(ScriptRequest)
def script(request: ScriptRequest) -> str:
    """A script that mines and stores a run when the engine's own client runs it."""
    engine = one_of({"postgresql": "postgres"}.get(request.engine, request.engine), list(DIALECTS), "--engine")
    recorder, settings, schema = Recorder(DIALECTS[engine]), request.only(Settings), request.schema
    found = inputs.long_query(recorder.dialect, request.only(Reading))
    name = request.run if request.run is not None else (request.table or UNNAMED).rpartition(".")[2].strip('"`').lower()
    publishing = publisher(Catalogue(recorder, schema))
    publishing.catalogue.check_name(name)
    work = Workspace(recorder, schema, token=hashlib.sha256(name.lower().encode()).hexdigest()[:8])

    recorder.sql(recorder.render("script/header", version=__version__, run=name, schema=schema, settings=settings))
    recorder.run(recorder.dialect.macros.begin())
    publishing.create_catalogue()
    recorder.comment("Read the source once, so that every step sees the same rows.")
    # A query that holds a password is not stored, so its rows are.
    keeps_rows = redacted(found.sql) != found.sql
    copy = work.create("transactions", found.sql if keeps_rows else narrowed(recorder, found))
    source = Source(work.render("query/all", table=copy), found.tid, found.item, found.by, text_tid=found.tid)
    task = Task(source, settings, settings.exclude, settings.sides)
    guide = _Unseen(request.max_length, work=work, source=source)
    for step in all_steps(task, guide):
        if isinstance(step, Step) and step.about:
            recorder.comment(step.about)
        take(work, step)

    queries = tables_to_store(work, task, guide.rhs_depth, work.render("query/all", table=work.tables["figures"]))
    if keeps_rows:
        queries["transactions"] = source.sql
    title = request.table or "a query"
    details = Details(evolve(source, sql="" if keeps_rows else found.sql), list(queries), request.max_length, title)
    _record_publishing(recorder, publishing, Record(name, work.token, title, settings.to_store(), details), queries)
    recorder.comment("Remove the working tables.")
    work.drop(*work.tables)
    recorder.run(recorder.dialect.macros.commit())
    return recorder.text()


def _record_publishing(recorder: Recorder, publishing: Publisher, record: Record, queries: dict[str, str]) -> None:
    catalogue = publishing.catalogue
    recorder.comment("Remove an earlier run of this name, whatever its depth, but nothing that sqlminer did not make.")
    # An itemset of k items brings 2^k others, so the size limit bounds the depth of earlier runs.
    views = view_names(record.name, max(record.details.depth, DEFAULT_MAX_ROWS.bit_length()))
    tables = [
        catalogue.qualified(record.table_name(table)) for table in {**queries, "rules": None, "transactions": None}
    ]
    recorder.sql(recorder.render("script/clear", catalogue=catalogue, run=record.name, views=views, tables=tables))
    recorder.comment("Store the run, enter it in the catalogue, and make its views.")
    publishing.store(record, queries, record.name, None)
    publishing.show(record, replace=False)
