"""A run that is written down with no connection, for a script or for dbt: the same steps as `mine`."""

from collections.abc import Callable
from dataclasses import dataclass

from attrs import evolve

from sqlminer.engines.dialects import DIALECTS
from sqlminer.engines.recorder import Recorder
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.transactions import Transactions
from sqlminer.mining.steps import all_steps, tables_to_store
from sqlminer.mining.task import Blind, LevelGuide, Step, Task, take
from sqlminer.model.arguments import one_of
from sqlminer.model.plan import Counting
from sqlminer.model.settings import Settings
from sqlminer.model.source import Source

READ_ONCE = "Read the source once, so that every step sees the same rows."


def recorder_for(engine: str) -> Recorder:
    return Recorder(DIALECTS[one_of({"postgresql": "postgres"}.get(engine, engine), list(DIALECTS), "--engine")])


def task_of(work: Workspace, found: Transactions, settings: Settings) -> Task:
    """For the rows in the working table `transactions`."""
    rows = work.render("query/all", table=work.tables["transactions"])
    source = Source(rows, found.tid, found.item, found.by, text_tid=found.tid)
    return Task(source, settings, settings.exclude, settings.sides)


@dataclass(kw_only=True)
class Unseen(Blind):
    """Guides all the steps with no look at the data."""

    work: Workspace
    task: Task
    rhs_depth: int = 0

    def write_steps(self, explain: Callable[[str], None]) -> dict[str, str]:
        """Returns a query for each table to store."""
        for step in all_steps(self.task, self):
            if isinstance(step, Step) and step.about:
                explain(step.about)
            take(self.work, step)
        figures = self.work.render("query/all", table=self.work.tables["figures"])
        return tables_to_store(self.work, self.task, self.rhs_depth, figures)

    def check(self, query: str) -> None:
        """The query fails if the run should stop."""
        self.work.engine.run(query)

    def level_counted(self, k: int) -> None:
        """Of the run itself, and not of a target's second count."""

    def how_to_read(self, source: Source) -> Source:
        return evolve(source, skip_rows_without_tid=True)

    def name_items(self, task: Task) -> Task:
        if patterns := [(pattern,) for names in task.sides.sets for pattern in names]:
            self.check(self.work.render("script/matched", source=task.source, patterns=patterns))
        return task

    def settle(self, task: Task) -> tuple[Task, LevelGuide]:
        return task, self

    def recount(self, task: Task) -> LevelGuide:
        return Blind(self.depth)

    def goes_on(self, k: int, counting: Counting) -> bool:
        self.level_counted(k)
        if k == self.depth:
            self.work.build("figures", "script/figures", source=self.task.source, counting=counting, depth=k)
        return super().goes_on(k, counting)

    def rule_limit(self, r: int) -> None:
        return None

    def rules_go_on(self, r: int) -> bool:
        self.rhs_depth = r
        return True
