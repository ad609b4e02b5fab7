"""The library's entry points. Keyword arguments mirror the flags of the commands."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from sqlminer.engines import connect, database_path
from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.duckdb_file import FileEngine
from sqlminer.model.arguments import expanded
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.level import Level
from sqlminer.model.options import function_of
from sqlminer.model.record import Record
from sqlminer.model.requests import MineRequest
from sqlminer.model.settings import DEFAULT_SCHEMA
from sqlminer.output.result import Result
from sqlminer.queries.answer import Answer
from sqlminer.run import Run
from sqlminer.store.catalogue import Catalogue
from sqlminer.store.publishing import publisher


@function_of(MineRequest)
def mine(request: MineRequest) -> Run:
    """Find the frequent itemsets and rules of `source`, and store them as a run.

    `source` is a path, a URL, a connection to any database, a SparkSession, a pandas, Polars, Ibis or Arrow table,
    a cursor, a one-hot matrix, or an iterable of baskets. `hierarchy` and `labels` may be frames or dicts.
    `progress` is called with the figures of each level as it ends, and `fetch_progress` with the number of rows
    that a driver or a cursor has given so far.
    """
    return _mine(request)


def refresh(
    db: object,
    run: str | None = None,
    *,
    schema: str = DEFAULT_SCHEMA,
    source: object = None,
    threads: int | None = None,
    memory_limit: str | None = None,
    progress: Callable[[Level], object] | None = None,
    fetch_progress: Callable[[int], object] | None = None,
) -> Run:
    """Mine a stored run again with its settings, and replace it. `source` takes the place of the one that it names."""
    from sqlminer.recipes import request_again

    with open(db, run, schema=schema) as old:
        record = old.stored.record
        if source is not None and not isinstance(old.stored.engine, DuckDBEngine):
            raise UsageError("A run in a warehouse is mined from the tables there, so --source does not apply.")
    others = {"threads": threads, "memory_limit": memory_limit, "progress": progress, "fetch_progress": fetch_progress}
    request = request_again(record, db, source, schema=schema, **others)
    try:
        return _mine(request, refreshes=record)
    except SqlminerError as error:
        if re.search(r"(?i)give --(tid|item|layout|keep|true|skip-column|delimiter|header|encoding|sheet)", str(error)):
            error.args = (f"{error} Those flags are for `sqlminer mine`, since a refresh reads as the run did.",)
        raise


def _mine(request: MineRequest, refreshes: Record | None = None) -> Run:
    # Imported here, so that a question to a stored run does not wait for the readers and the miner.
    from sqlminer.job import Job
    from sqlminer.sources.origin import locate, refuse_unread_rows

    if request.table is None and request.query is None:
        refuse_unread_rows(request.source)
    origin = locate(request.source, request.db, request.table, request.threads, request.memory_limit)
    try:
        with _closing_on_error(origin.target):
            return Job(origin, request, refreshes).run()
    finally:
        if origin.database and not origin.in_place:
            origin.database.close()


def open(db: object, run: str | None = None, *, schema: str = DEFAULT_SCHEMA) -> Run:
    """A stored run, by default the latest. `db` is a path, a URL or a connection. It is never written to."""
    with held_open(db, run, schema) as opened:
        return opened


@contextmanager
def held_open(db: object, run: str | None, schema: str, note: Callable[[str], object] | None = None) -> Iterator[Run]:
    """As `open`, but the database is not let go in between, which saves a command from opening it twice."""
    with _closing_on_error(_database(db)) as engine, engine.session():
        catalogue = Catalogue(engine, schema)
        yield Run(catalogue, catalogue.find(run, note))


def runs(db: object, *, schema: str = DEFAULT_SCHEMA, limit: int | None = None) -> Result:
    """The stored runs, the latest first."""
    with _closing_on_error(_database(db)) as engine, engine.session():
        catalogue = Catalogue(engine, schema)
        query = engine.render("query/runs", runs=catalogue.rows() and catalogue.qualified("runs"))
        return Result(
            Answer(engine, query, ["time DESC", "run ASC"], "runs", lambda: catalogue.source_files("")), limit
        )


def drop(db: object, run: str, *, schema: str = DEFAULT_SCHEMA) -> None:
    """Remove a run and everything that it stored."""
    with _closing_on_error(_database(db, writable=True)) as engine, engine.publishing(schema):
        publisher(Catalogue(engine, schema)).drop(run)
    engine.close()


def _database(db: object, writable: bool = False) -> Engine:
    db = expanded(db)
    engine = connect(db, writable=writable)
    if engine is None and not isinstance(db, str | os.PathLike):
        raise UsageError(f"Give a path, a URL or a connection, not a {type(db).__name__}.")
    return engine or FileEngine(database_path(cast(str, db)), writable=writable)


@contextmanager
def _closing_on_error(engine: Engine) -> Iterator[Engine]:
    try:
        yield engine
    except BaseException:
        engine.close()
        raise
