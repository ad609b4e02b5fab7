"""Counts given itemsets in some rows, exactly, in the ways that mining would."""

from sqlminer.engines.workspace import OneQuery, Workspace
from sqlminer.mining.levels import Levels
from sqlminer.mining.loop import given_steps
from sqlminer.mining.task import Blind, LevelGuide, Task, take
from sqlminer.model.plan import Counting, Plan
from sqlminer.model.settings import Settings
from sqlminer.model.sides import Sides
from sqlminer.model.source import Source


class Recount(Levels):
    """Guides the counting of the itemsets in the table `given`. They are within the size limit already."""

    def __init__(self, work: Workspace, task: Task, plan: Plan) -> None:
        super().__init__(work, task, plan, min_count=1)
        self._given = dict(work.ask("plan/given_lengths"))
        self._joined = self._given.get(2, 0)

    def goes_on(self, k: int, counting: Counting) -> bool:
        return k + 1 in self._given and self.work.count(f"level_{k}") > 1

    def check_pairs(self) -> None:
        pass


def count_given(work: Workspace, source: Source, settings: Settings, depth: int, plan: Plan) -> str:
    """A query for the id and count of each itemset of `given` that occurs in the source, and of the empty ones.

    The table `members` gives the source's items their codes, and `segments` has its sizes. No itemset is longer than
    `depth`, and `settings` are those of the run that they are from."""
    rows = work.render("recount/rows", source=source)
    coded = Source(rows, [f"tid_{place}" for place, _ in enumerate(source.tid, 1)], "code", source.by and "segment_id")
    task = Task(coded, Settings(order=settings.order, max_rows=settings.max_rows, max_length=depth), (), Sides())
    guide: LevelGuide = Blind(depth) if isinstance(work, OneQuery) else Recount(work, task, plan)
    work.build("codes", "recount/codes", head=guide.head)
    for step in given_steps(coded, depth, guide):
        take(work, step)
    return work.render("recount/counts", depth=depth)
