"""A run that is written down with no connection, for a script or for dbt: the same steps as `mine`."""

from dataclasses import dataclass

from attrs import evolve

from sqlminer.engines.dialects import DIALECTS
from sqlminer.engines.recorder import Recorder
from sqlminer.engines.workspace import Workspace
from sqlminer.mining.task import Blind, LevelGuide, Task
from sqlminer.model.arguments import one_of
from sqlminer.model.plan import Counting
from sqlminer.model.source import Source


def recorder_for(engine: str) -> Recorder:
    return Recorder(DIALECTS[one_of({"postgresql": "postgres"}.get(engine, engine), list(DIALECTS), "--engine")])


@dataclass(kw_only=True)
class Unseen(Blind):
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
