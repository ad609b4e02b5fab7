"""Writes a stand-alone SQL script: the same steps as `mine`, recorded instead of run."""

import hashlib

from attrs import evolve

from sqlminer.engines.recorder import Recorder
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.transactions import narrowed
from sqlminer.model.options import function_of
from sqlminer.model.reading import Reading
from sqlminer.model.record import Details, Record
from sqlminer.model.requests import ScriptRequest
from sqlminer.model.secrets import redacted
from sqlminer.model.settings import DEFAULT_MAX_ROWS, Settings
from sqlminer.model.version import __version__
from sqlminer.output.unseen import READ_ONCE, Unseen, recorder_for, task_of
from sqlminer.sources.database import long_query
from sqlminer.sources.origin import UNNAMED
from sqlminer.store.catalogue import Catalogue
from sqlminer.store.publishing import LEAST_PATIENCE_SECONDS, Publisher, publisher
from sqlminer.store.views import view_names

_NEW, _OLD = "_new", "_old"


@function_of(ScriptRequest)
def script(request: ScriptRequest) -> str:
    """A script that mines and stores a run when the engine's own client runs it."""
    recorder, settings, schema = recorder_for(request.engine), request.only(Settings), request.schema
    macros = recorder.dialect.macros
    found = long_query(recorder.dialect, request.only(Reading))
    name = request.run if request.run is not None else (request.table or UNNAMED).rpartition(".")[2].strip('"`').lower()
    publishing = publisher(Catalogue(recorder, schema))
    publishing.catalogue.check_name(name)
    work = Workspace(recorder, schema, token=hashlib.sha256(name.lower().encode()).hexdigest()[:8])

    recorder.sql(recorder.render("script/header", version=__version__, run=name, schema=schema, settings=settings))
    recorder.comment("Stop here if a name that the run needs belongs to something else.")
    names = ["runs", *_views_of_any_depth(name, request.max_length)]
    recorder.run(macros.begin(), macros.check_own(publishing.catalogue, name, names))
    publishing.create_catalogue()
    recorder.run(macros.sweep(schema))
    recorder.comment(READ_ONCE)
    # A query that holds a password is not stored, so its rows are.
    keeps_rows = redacted(found.sql) != found.sql
    copy = work.create("transactions", found.sql if keeps_rows else narrowed(recorder, found))
    recorder.run(macros.release([copy]))
    task = task_of(work, found, settings)
    source, queries = task.source, Unseen(request.max_length, work=work, task=task).write_steps(recorder.comment)
    if keeps_rows:
        queries["transactions"] = source.sql
    title = request.table or "a query"
    details = Details(evolve(source, sql="" if keeps_rows else found.sql), list(queries), request.max_length, title)
    record = Record(name, work.token, title, settings.to_store(), details)
    _record_storing(recorder, publishing, record, queries)
    recorder.comment("Remove the working tables.")
    work.drop(*work.tables)
    _record_switching(recorder, publishing, record)
    recorder.run(macros.commit())
    return recorder.text()


def _views_of_any_depth(name: str, depth: int) -> list[str]:
    # An itemset of k items brings 2^k others, so the size limit bounds the depth of earlier runs.
    return view_names(name, max(depth, DEFAULT_MAX_ROWS.bit_length()))


def _record_storing(recorder: Recorder, publishing: Publisher, record: Record, queries: dict[str, str]) -> None:
    catalogue, macros = publishing.catalogue, recorder.dialect.macros
    recorder.comment("Store the run beside any earlier one.")
    new = {table: catalogue.qualified(record.table_name(table) + _NEW) for table in queries}
    if not recorder.dialect.transactional:
        recorder.run(*(macros.drop("TABLE", table) for table in new.values()))
    publishing.make_tables(record, {new[table]: query for table, query in queries.items()})
    recorder.run(macros.copy_grants([(catalogue.qualified(record.table_name(table)), new[table]) for table in new]))


def _record_switching(recorder: Recorder, publishing: Publisher, record: Record) -> None:
    """The new tables take the names of the earlier run's, which are the same each time."""
    catalogue, dialect, macros = publishing.catalogue, recorder.dialect, recorder.dialect.macros
    names = [record.table_name(table) for table in dict.fromkeys([*record.details.tables, "rules", "transactions"])]
    views = _views_of_any_depth(record.name, record.details.depth)

    def rename(old: str, new: str) -> str:
        return str(macros.rename(catalogue.qualified(old), catalogue.qualified_schema, dialect.identifier(new)))

    def drop(ending: str) -> None:
        recorder.run(*(macros.drop("TABLE", catalogue.qualified(name + ending)) for name in names))

    recorder.comment("Put it in the earlier one's place, and make its views.")
    recorder.run(macros.take_turn(catalogue.schema))
    if dialect.transactional:
        # This counts rows, which readers should not have to wait for.
        publishing.enter(record, lambda name: catalogue.qualified(name + _NEW), record.name, None)
    recorder.run(macros.wait_for_readers(list(map(catalogue.qualified, views + names)), LEAST_PATIENCE_SECONDS))
    kept = publishing.views(record) if dialect.queries_comments else {}
    recorder.run(macros.drop_own_views(catalogue, record.name, [view for view in views if view not in kept]))
    if dialect.views_follow_renames:
        recorder.run(*(rename(name, name + _OLD) for name in names))
    else:
        drop("")
    recorder.run(*(rename(name + _NEW, name) for name in map(record.table_name, record.details.tables)))
    if not dialect.transactional:
        publishing.enter(record, catalogue.qualified, record.name, None)
    publishing.show(record, replace=dialect.queries_comments)
    if dialect.views_follow_renames:
        drop(_OLD)
