"""Counts a run's itemsets in rows, for every question that needs a count which the run did not store."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlminer.engines.workspace import OneQuery, Workspace, workspace
from sqlminer.mining.next_orders import paired
from sqlminer.mining.recount import count_given
from sqlminer.model.segment import Segment
from sqlminer.model.source import Source
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.stored import StoredRun


class Counter:
    """Make the table `given`, count it in some rows, and keep what is needed of the counts."""

    def __init__(self, run: StoredRun, work: Workspace) -> None:
        self.run, self.work = run, work
        self.notes: list[str] = []

    def give(self, template: str, /, **arguments: object) -> None:
        self.work.create("given", self.run.render(template, **arguments))

    def in_own_rows(self, owner: StoredRun, source: Source, coded: str, depth: int, only: Segment | None = None) -> str:
        """The counts in the `source` that `owner` was mined from. See sql/recount/own_members.sql for `coded`."""
        self.work.build("members", "recount/members", candidates=owner.render("recount/own_members", coded=coded))
        self.work.build("segments", "recount/own_segments", run=owner.layout, segment_id=only and only.id)
        return count_given(self.work, source, self.run.settings, depth, self.run.plan)

    def in_other_rows(self, rows: OtherRows, depth: int, only: Segment | None) -> str:
        work, source = self.work, rows.steady(self.work)
        if rows.found.succession:
            source, notes = paired(work, source, *rows.found.succession)
            self.notes += notes
        work.build("members", "recount/members", candidates=rows.candidates(source, only))
        work.build("segments", "recount/segments", run=self.run.layout, source=source, segment_id=only and only.id)
        return count_given(work, source, self.run.settings, depth, self.run.plan)

    def keep(self, query: str) -> str:
        return self.work.engine.keep(self.work.whole(query), self.run.spool)


@contextmanager
def counter(run: StoredRun) -> Iterator[Counter]:
    """It leaves nothing in the database, and needs only the right to read."""
    engine = run.engine
    with run.reading(), engine.mining():
        if (schema := engine.private_schema()) is not None:
            with workspace(engine, schema) as work:
                yield Counter(run, work)
        else:
            yield Counter(run, OneQuery(engine))
