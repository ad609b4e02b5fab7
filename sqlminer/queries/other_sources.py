"""Reads the source of a question about other rows, in the way that the run read its own."""

from contextlib import closing
from dataclasses import replace
from os import PathLike

from attrs import asdict, evolve

from sqlminer.engines import connect, driver_for, is_address
from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.engines.equality import equality_of
from sqlminer.engines.spool import Spool
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.files import is_stream, matching_files
from sqlminer.inputs.returns import returns_sql
from sqlminer.inputs.transactions import Transactions, narrowed
from sqlminer.model.arguments import expanded
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.reading import Reading
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.ranges import cells_of, ranges_of
from sqlminer.queries.stored import StoredRun
from sqlminer.sources.data import load
from sqlminer.sources.database import find_table, from_database
from sqlminer.sources.origin import Origin


def read(run: StoredRun, data: object, reading: Reading) -> OtherRows:
    """`data` is any source of `mine`, or the name of a table in the run's database.

    With none, the `reading` is of that database; and if it names no rows either, of the run's own source."""
    data, ignore_case, spool = expanded(data), reading.ignore_case, Spool()
    if data is None and reading.table is None and reading.query is None:
        data, reading = _own_source(run, reading)
    elif isinstance(data, str | PathLike) and not (is_address(data) or is_stream(data) or _are_files(data)):
        reading.refuse("a SOURCE that is a table", "table", "query")
        data, reading = None, evolve(reading, table=_table(run.engine, str(data)))
    data = driver_for(data) or data
    reading, database = _as_mined(run, reading), None if data is None else connect(data)
    try:
        if data is None or (database and database.is_at(run.engine)):
            if reading.table is None and reading.query is None:
                reading = evolve(reading, table=run.own_table)
            found, files = from_database(run.engine, reading), SourceFiles()
        else:
            found, files = _fetched(data, database, reading, spool)
            if not isinstance(run.engine, DuckDBEngine):
                run = run.copied_to(MemoryEngine(), "run")
    finally:
        if database:
            database.close()
    engine = run.engine
    sql = returns_sql(engine, found.sql, found.quantity, returns=False) if found.quantity else found.sql
    columns = {column.name: column for column in engine.columns(sql)}
    text_tid = [name for name in found.tid if columns[name].kind == "text"]
    source = Source(sql, found.tid, found.item, found.by, text_tid, skip_rows_without_tid=True)
    if found.by:
        segments = run.render("query/all", table=run.tables["segments"], columns=["segment"])
        both = (sql, columns[found.by]), (segments, engine.columns(segments)[0])
        source = evolve(source, by_ignores=[name for each in both for name in equality_of(engine, *each).ignores])
    return OtherRows(run, found, source, columns[found.item], spool, files, ignore_case)


def _own_source(run: StoredRun, reading: Reading) -> tuple[str | None, Reading]:
    """The source as it is now, read as it was but for what a flag says."""
    recipe = run.record.details.recipe
    if not recipe or not (recipe.in_place or recipe.source) or "***" in (recipe.reading.query or ""):
        raise UsageError("Say which rows to read: give a file or a table as SOURCE, or --query.")
    unsaid = {name: value for name, value in asdict(recipe.reading).items() if getattr(reading, name) in (None, ())}
    return recipe.source, evolve(reading, **unsaid)


def _are_files(name: str | PathLike[str]) -> bool:
    return bool(matching_files(name))


def _table(engine: Engine, name: str) -> str:
    try:
        find_table(engine, name)
    except SqlminerError as error:
        raise SqlminerError(f"There is no file {name}. {error}") from error
    return name


def _as_mined(run: StoredRun, reading: Reading) -> Reading:
    """What no flag says is as in the run. Letter case and ranges are left to its items."""
    settings, mined = run.settings, run.source
    for flag, applies in (("by", run.segmented), *((name, settings.next) for name in ("next", "customer", "time"))):
        if getattr(reading, flag) and not applies:
            raise UsageError(f"Run {run.record.name!r} was not mined with --{flag}, so leave it out.")
    how, usual = run.record.details.how, Reading(tid=tuple(mined.tid), item=mined.item, by=run.by)
    if (recipe := run.record.details.recipe) and not how.startswith("long"):
        # Such a run's own rows are made ones, so only its flags know the source's columns.
        given = recipe.reading
        usual = evolve(usual, tid=given.tid or usual.tid, skip_column=given.skip_column, true=given.true)
        usual = evolve(usual, item=given.item, layout=given.layout) if given.item else usual
    cells = cells_of(run)
    return evolve(
        reading,
        usual=evolve(usual, columns={cell.partition("=")[0] for cell in cells}),
        ranges=ranges_of(cells),
        keep_returns=reading.keep_returns or settings.keep_returns,
        mended_before=run.record.details.mended,
        keep=reading.keep or (recipe.reading.keep if recipe else ()),
        customer=reading.customer or (settings.customer if reading.next else None),
        time=reading.time or (settings.time if reading.next else None),
        ignore_case=False,
        bins=None,
    )


def _fetched(data: object, database: Engine | None, reading: Reading, spool: Spool) -> tuple[Transactions, SourceFiles]:
    """The rows go to a file of their own, since the run's database may be read-only."""
    with closing(MemoryEngine()) as local, (engine := database or local).session():
        found = from_database(database, reading) if database else load(Workspace(local, "main"), data, reading)
        typed = found.sql if database else f"{reading.expressions}\n{reading.query or ''}"
        files = Origin(data, database, local).files | SourceFiles.of(*engine.files_read_by(typed))
        return replace(found, sql=engine.export(narrowed(engine, found), spool.folder()), stable=True), files
