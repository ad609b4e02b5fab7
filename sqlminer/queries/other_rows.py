"""Rows that a run was not mined from, read so that its items and segments can be found in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.spool import Spool
from sqlminer.engines.workspace import OneQuery, Workspace
from sqlminer.inputs.names import listed
from sqlminer.inputs.transactions import Transactions
from sqlminer.items.identity import Items
from sqlminer.model.errors import SqlminerError
from sqlminer.model.segment import Segment
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.model.text import counted
from sqlminer.queries.stored import StoredRun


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
    def _items(self) -> Items:
        items = self.run.items
        # A file's accents were put in one form, which need not be that of the run's items.
        more = {"form"}.intersection(self.found.ignores).union(["case"] * self.ignore_case)
        return items._replace(ignores={*items.ignores, *more})

    @cached_property
    def _segments(self) -> dict[str, int | None]:
        """The run's id for each segment of the rows."""
        found = self.run.ask("recount/known_segments", source=self.source) if self.source.by else []
        return {"(blank)" if name is None else name: id for name, id in found}

    @property
    def notes(self) -> list[str]:
        unknown = [name for name, id in self._segments.items() if id is None]
        left_out = f"Left out the rows of {counted(len(unknown), 'segment')} that the run lacks: {listed(unknown)}."
        return [*self.found.notes, *[left_out] * bool(unknown)]

    def fault(self, segment: Segment | None) -> str | None:
        """A sentence, if the rows can say nothing about the run, or about that segment of it."""
        run, rows = self.run, self.run.render("query/source_rows", source=self.source, value=None)
        if not self._items.any_in(rows, self.item._replace(name="item")):
            if not run.ask("query/ordered", query=rows, order=None, limit=1):
                return "The source has no transactions. Check --table, --tid and --where."
            return f"Run {run.record.name!r} knows no item of these baskets. Check how they are read: {self.found.how}."
        wanted = [segment] if segment else run.segments
        if self.source.by and not {each.id for each in wanted}.intersection(self._segments.values()):
            names = listed([each.name or "(blank)" for each in wanted])
            return f"The source's segments are {listed(list(self._segments))}, and none of them is among {names}."
        return None

    def require(self, segment: Segment | None) -> None:
        """Refuse rows that the run's rules cannot be counted in."""
        if fault := self.fault(segment):
            raise SqlminerError(fault)
        if self.run.segmented and not (self.source.by or segment):
            raise SqlminerError(
                f"Run {self.run.record.name!r} has segments by {self.run.by}, which cannot be read from the source. "
                "Give their column or expression with --by, or say with --segment which one all the rows are of."
            )


def one_basket(run: StoredRun, names: Sequence[str]) -> OtherRows:
    known = run.identify(names)
    sql = run.render(
        "names/literal_table", columns=["tid", "item"], rows=[(1, known.get(name, name)) for name in names]
    )
    found = Transactions(sql, ("tid",), "item", stable=True)
    return OtherRows(run, found, Source(sql, found.tid, found.item), Column("item", "VARCHAR"), Spool(), SourceFiles())
