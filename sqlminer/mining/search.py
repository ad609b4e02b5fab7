"""Finds the minimum count that gives a wanted number of itemsets of two or more items.

A trial run starts from a guess and raises each segment's minimum count, level by level, to the count of the
nth best itemset so far. If it finds too few, the guess was too high, and the next trial starts lower.
A trial that starts too low can take far longer than the run itself, so the pairs of a few items first set a floor.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import IntEnum
from math import isqrt
from typing import NamedTuple

from sqlminer.engines.workspace import Workspace, workspace
from sqlminer.mining.levels import Levels
from sqlminer.mining.steps import Task, level_steps, take
from sqlminer.model.errors import LimitError
from sqlminer.model.plan import Counting, Plan

_ITEMS_IN_FIRST_TRIAL = 500
_ITEMS_IN_PROBE = 300


class Gives(IntEnum):
    NOTHING = 0
    ITEMSETS = 1
    RULES = 2


class Threshold(NamedTuple):
    min_count: int
    gives: Gives


def set_min_counts(work: Workspace, task: Task, min_counts: Mapping[int, int]) -> None:
    work.build("segments", "plan/set_min_counts", min_counts=min_counts, segmented=bool(task.source.by))


@contextmanager
def beside(work: Workspace, task: Task, items: str | None = None) -> Iterator[Workspace]:
    """A workspace for trials that leave `work` as it is. It has all the items, or those that a query gives."""
    with workspace(work.engine, work.schema) as trial:
        for name in ("segments", *["ancestors"] * task.source.has_categories):
            trial.build(name, "query/all", table=work.tables[name])
        trial.create("items", items or work.render("query/all", table=work.tables["items"]))
        yield trial


class _Trial(Levels):
    """Raises each segment's count in `counts` to `margin` above that of its nth best itemset so far."""

    def __init__(self, work: Workspace, task: Task, plan: Plan, counts: dict[int, int], nth: int, margin: int) -> None:
        super().__init__(work, task, plan, min(counts.values()))
        self.counts, self.nth, self.margin = counts, nth, margin
        self.settled: set[int] = set()

    def goes_on(self, k: int, counting: Counting) -> bool:
        if k > 1:
            levels = [f"level_{j}" for j in range(2, k + 1)]
            for segment, count in self.work.ask("plan/nth_count", among=levels, column="count", nth=self.nth):
                self.counts[segment] = max(self.counts[segment], count + self.margin)
                self.settled.add(segment)
            set_min_counts(self.work, self.task, self.counts)
            self.work.build(f"level_{k}", "plan/still_frequent", k=k)
        return super().goes_on(k, counting)

    def look_ahead(self, k: int, total: int, only_the_best: bool = True) -> None:
        # With a margin, a trial never keeps more than it wants. With none, it keeps whatever ties with the best.
        if not self.margin:
            super().look_ahead(k, total, only_the_best)


class Search:
    def __init__(self, work: Workspace, task: Task, plan: Plan, floors: Mapping[int, int]) -> None:
        """`floors` has the lowest minimum count that each segment may get."""
        self.work, self.task, self.plan, self.floors = work, task, plan, floors

    def top(self, wanted: int) -> dict[int, Threshold]:
        """The minimum counts that give the `wanted` most frequent itemsets and their ties."""
        return self._search(wanted, margin=0)

    def at_most(self, wanted: int) -> dict[int, Threshold]:
        """The lowest minimum counts that give no more than `wanted` itemsets, however many tie."""
        return self._search(wanted + 1, margin=1)

    def _search(self, nth: int, margin: int) -> dict[int, Threshold]:
        guess = dict(
            self.work.ask(
                "plan/nth_count", among=["items"], column="row_count", nth=min(nth + 1, _ITEMS_IN_FIRST_TRIAL)
            )
        )
        many_items = any(guess.get(segment, 0) >= floor for segment, floor in self.floors.items())
        floors = self._probe(nth, margin) if many_items and self.task.settings.max_length != 1 else self.floors
        # A floor that the probe has raised is seldom far below the answer.
        counts = {s: max(floor, guess.get(s, 0) // (4 if floor > self.floors[s] else 1)) for s, floor in floors.items()}
        while True:
            set_min_counts(self.work, self.task, counts)
            trial, before = _Trial(self.work, self.task, self.plan, counts, nth, margin), set(self.work.tables)
            try:
                for step in level_steps(self.task, trial):
                    take(self.work, step)
                too_high = [s for s, floor in floors.items() if s not in trial.settled and counts[s] > floor]
                if not too_high:
                    gives = self._gives(len(trial.done))
                    return {s: Threshold(count, gives.get(s, Gives.NOTHING)) for s, count in counts.items()}
            finally:
                self.work.drop(*(set(self.work.tables) - before))
            counts.update({segment: max(floors[segment], counts[segment] // 4) for segment in too_high})

    def _probe(self, nth: int, margin: int) -> dict[int, int]:
        """Higher floors, where it can: further items and longer itemsets can only raise the count of the nth best."""
        floors = dict(self.floors)
        size = max(isqrt(2 * nth), _ITEMS_IN_PROBE // isqrt(len(floors)))
        set_min_counts(self.work, self.task, floors)
        items, task = self.work.render("plan/some_items", size=size), self.task.up_to(2)
        with beside(self.work, task, items) as work, suppress(LimitError):
            for step in level_steps(task, _Trial(work, task, self.plan, floors, nth, margin)):
                take(work, step)
        return floors

    def _gives(self, depth: int) -> dict[int, Gives]:
        settings = self.task.settings
        depth = min(depth, 1 + (settings.max_lhs or depth))
        found = self.work.ask("plan/yield", depth=depth, confidence=settings.min_confidence) if depth > 1 else []
        return {segment: Gives.RULES if confident else Gives.ITEMSETS for segment, confident in found}
