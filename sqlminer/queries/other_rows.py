"""Rows that a run was not mined from, read so that its items and segments can be found in them."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike

from attrs import evolve

from sqlminer import inputs
from sqlminer.engines import connect, is_address
from sqlminer.engines.base import Column, Engine
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.engines.spool import Spool
from sqlminer.engines.workspace import OneQuery, Workspace
from sqlminer.inputs.origin import Origin
from sqlminer.inputs.transactions import Transactions, narrowed
from sqlminer.model.arguments import expanded
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.reading import Reading
from sqlminer.model.segment import Segment
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.queries.stored import StoredRun

_NUMBER = r"-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|inf(?:inity)?)"
_RANGE = re.compile(rf"(.*)=({_NUMBER})(?:\.\.({_NUMBER}))?", re.IGNORECASE | re.DOTALL)


@dataclass
class OtherRows:
    run: StoredRun
    """The run, or a copy of it that is where the rows are."""
    found: Transactions
    source: Source
    item: Column
    spool: Spool
    files: SourceFiles
    ignore_case: bool = False

    def steady(self, work: Workspace) -> Source:
        """The rows, copied if a second reading could give others."""
        if self.found.stable and (work.engine.repeatable_reads or isinstance(work, OneQuery)):
            return self.source
        copy = work.build("transactions", "load/columns", query=self.source.sql, columns=self.found.needed)
        return evolve(self.source, sql=work.render("query/all", table=copy))

    def candidates(self, source: Source, segment: Segment | None) -> str:
        """The run's items that each value of `source` stands for. It has these rows, or is made from them."""
        run, items = self.run, self._items
        matched = items.matched(run.render("recount/values", source=source), self.item._replace(name="item"))
        return run.render(
            "recount/candidates",
            source=source,
            matched=matched,
            items=run.numbered_items,
            segment_id=segment and segment.id,
            rolled_up=bool(items.roll_up),
            ignores=items.ignores,
        )

    @property
    def _items(self) -> inputs.Items:
        items = self.run.items
        return items._replace(ignores={*items.ignores, "case"}) if self.ignore_case else items

    def fault(self) -> str | None:
        """A sentence, if the rows can say nothing about the run."""
        run, rows = self.run, self.run.render("query/source_rows", source=self.source, value=None)
        if self._items.any_in(rows, self.item._replace(name="item")):
            return None
        if not run.ask("query/ordered", query=rows, order=None, limit=1):
            return "The source has no transactions. Check --table, --tid and --where."
        return f"Run {run.record.name!r} knows no item of these baskets. Check how they are read: {self.found.how}."

    def require(self, segment: Segment | None) -> None:
        """Refuse rows that the run's rules cannot be counted in."""
        if fault := self.fault():
            raise SqlminerError(fault)
        if self.run.segmented and not (self.source.by or segment):
            raise SqlminerError(
                f"Run {self.run.record.name!r} has segments by {self.run.by}, which the source lacks. "
                "Name their column with --by, or say with --segment which one all the rows are of."
            )


def read(run: StoredRun, data: object, reading: Reading) -> OtherRows:
    """`data` is any source of `mine`, or the name of a table in the run's database, or None for that database."""
    data, ignore_case, reading, spool = expanded(data), reading.ignore_case, _as_mined(run, reading), Spool()
    if isinstance(data, str | PathLike) and not (is_address(data) or inputs.is_stream(data) or _are_files(data)):
        data, reading = None, evolve(reading, table=_table(run.engine, str(data)))
    database = None if data is None else connect(data)
    try:
        if data is None or (database and database.is_at(run.engine)):
            if reading.table is None and reading.query is None:
                reading = evolve(reading, table=run.own_table)
            found, files = inputs.from_database(run.engine, reading), SourceFiles()
        else:
            found, files = _fetched(data, database, reading, spool)
            if not isinstance(run.engine, DuckDBEngine):
                run = run.copied_to(MemoryEngine(), "run")
    finally:
        if database:
            database.close()
    engine = run.engine
    sql = inputs.returns_sql(engine, found.sql, found.quantity, returns=False) if found.quantity else found.sql
    columns = {column.name: column for column in engine.columns(sql)}
    text_tid = [name for name in found.tid if columns[name].kind == "text"]
    source = Source(sql, found.tid, found.item, found.by, text_tid, skip_rows_without_tid=True)
    return OtherRows(run, found, source, columns[found.item], spool, files, ignore_case)


def one_basket(run: StoredRun, names: Sequence[str]) -> OtherRows:
    sql = run.render("names/literal_table", columns=["tid", "item"], rows=[(1, name) for name in names])
    found = Transactions(sql, ("tid",), "item", stable=True)
    return OtherRows(run, found, Source(sql, found.tid, found.item), Column("item", "VARCHAR"), Spool(), SourceFiles())


def _are_files(name: str | PathLike[str]) -> bool:
    return bool(inputs.matching_files(name))


def _table(engine: Engine, name: str) -> str:
    try:
        inputs.find_table(engine, name)
    except SqlminerError as error:
        raise SqlminerError(f"There is no file {name}. {error}") from error
    return name


def _as_mined(run: StoredRun, reading: Reading) -> Reading:
    """What no flag says is as in the run. Letter case and ranges are left to its items."""
    settings, mined = run.settings, run.source
    for flag, applies in (("by", run.segmented), *((name, settings.next) for name in ("next", "customer", "time"))):
        if getattr(reading, flag) and not applies:
            raise UsageError(f"Run {run.record.name!r} was not mined with --{flag}, so leave it out.")
    is_table = run.record.details.how.startswith("table") and reading.layout in (None, "table")
    ranges = filter(None, map(_RANGE.fullmatch, run.items.names())) if is_table else ()
    return evolve(
        reading,
        usual=Reading(tid=tuple(mined.tid), item=None if is_table else mined.item, by=run.by),
        layout="table" if is_table and not reading.item else reading.layout,
        ranges=sorted({(each[1], each[2], each[3] or each[2], each[0]) for each in ranges}),
        keep_returns=reading.keep_returns or settings.keep_returns,
        customer=reading.customer or (settings.customer if reading.next else None),
        time=reading.time or (settings.time if reading.next else None),
        ignore_case=False,
        bins=None,
    )


def _fetched(data: object, database: Engine | None, reading: Reading, spool: Spool) -> tuple[Transactions, SourceFiles]:
    """The rows go to a file of their own, since the run's database may be read-only."""
    with closing(MemoryEngine()) as local, (engine := database or local).session():
        if database:
            found = inputs.from_database(database, reading)
        else:
            found = inputs.load(Workspace(local, "main"), data, reading)
        typed = found.sql if database else f"{reading.expressions}\n{reading.query or ''}"
        files = Origin(data, database, local).files | SourceFiles.of(*engine.files_read_by(typed))
        return replace(found, sql=engine.export(narrowed(engine, found), spool.folder()), stable=True), files
