"""What the steps of a run are made of: its task, a step, and the guides that the steps ask."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, Self

from attrs import evolve

from sqlminer.engines.workspace import Workspace
from sqlminer.model.plan import Counting
from sqlminer.model.settings import Settings
from sqlminer.model.sides import Names, Sides
from sqlminer.model.source import Source


@dataclass(frozen=True)
class Step:
    table: str
    template: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    level: int | None = None
    about: str = ""
    """What this step and the next few do, for a script's reader."""


@dataclass(frozen=True)
class Drop:
    """Tables that no later step reads, if they were made at all."""

    tables: Sequence[str]


@dataclass(frozen=True)
class Task:
    source: Source
    settings: Settings
    excluded: Sequence[str]
    sides: Sides[Names]
    """Like `excluded`, they are as typed until a live run has found the identities."""

    @property
    def wanted(self) -> list[int]:
        """The numbers in the table `matches` of the sets of which a wanted itemset has an item."""
        return list(range(len(self.sides.sets)))

    @property
    def certain(self) -> list[int]:
        """Those that are a single item, which every holder therefore has."""
        return [number for number, names in enumerate(self.sides.sets) if len(names) == 1 and "*" not in names[0]]

    @property
    def has_lone_target(self) -> bool:
        """Whether any itemset of the holders is wanted once one item is added. Beside its category, it could not be."""
        return self.wanted == self.certain == [0] and not self.source.has_categories

    def shortest(self) -> Self:
        """The task of finding only pairs, or as few more items as the sides need."""
        length = max(2, sum(max(1, len(side.needs)) for side in (self.sides.lhs, self.sides.rhs)))
        return replace(self, settings=evolve(self.settings, max_length=length))


class LevelGuide(Protocol):
    @property
    def head(self) -> int:
        """How many of the most frequent items a basket holds as a mask."""

    @property
    def needs_covers(self) -> bool:
        """Whether the next level may have a candidate whose count cannot be inferred. Once none has, none will."""

    def had_repeats(self) -> bool:
        """The baskets are gathered. May one of them have had an item twice?"""

    def goes_on(self, k: int, counting: Counting) -> bool:
        """Level k is counted. Is there to be another?"""

    def counting(self) -> Counting:
        """How to count, now that the frequent items are known."""

    def check_pairs(self) -> None:
        """The pairs of the baskets are about to be listed. Refuse if too many of them would be frequent."""

    def tail_partners(self) -> int | None:
        """Counting.tail_partners, now that the frequent pairs of the tail are known."""

    def projects_covers(self) -> bool:
        """Which covers the pairs get, now that level 3 has its candidates."""


@dataclass
class Blind:
    """A LevelGuide with no look at the data: it takes every level, and counts as for sparse data."""

    depth: int
    head: int = 0
    needs_covers: bool = True

    def had_repeats(self) -> bool:
        return True

    def goes_on(self, k: int, counting: Counting) -> bool:
        return k < self.depth

    def counting(self) -> Counting:
        return Counting()

    def check_pairs(self) -> None:
        pass

    def tail_partners(self) -> None:
        return None

    def projects_covers(self) -> bool:
        return True


class Guide(Protocol):
    work: Workspace

    def how_to_read(self, source: Source) -> Source:
        """The transactions are counted. Must rows with no tid be skipped, and can a hash stand for a tid?"""

    def name_items(self, task: Task) -> Task:
        """The items are counted. Find those that the flags name."""

    def settle(self, task: Task) -> tuple[Task, LevelGuide]:
        """The rows to mine are known. Settle the thresholds."""

    def recount(self, task: Task) -> LevelGuide:
        """The table `given` has itemsets to count in the task's source. Only levels 1 and 2 are asked about."""

    def rule_limit(self, r: int) -> int | None:
        """The most rules with r items on the rhs that are worth making."""

    def rules_go_on(self, r: int) -> bool: ...


def take(work: Workspace, step: Step | Drop) -> None:
    if isinstance(step, Drop):
        work.drop(*step.tables)
    else:
        work.create(step.table, work.render(step.template, **step.arguments), step.level)
