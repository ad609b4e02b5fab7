"""Finds the minimum count that gives a wanted number of itemsets of two or more items.

A trial run starts from a guess and raises each segment's minimum count, level by level, to the count of the
nth best itemset so far. If it finds too few, the guess was too high, and the next trial starts lower.
A trial that starts too low can take far longer than the run itself, so the pairs of a few items first set a floor.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from math import isqrt
from typing import NamedTuple

from sqlminer.engines.workspace import Workspace, workspace
from sqlminer.mining.levels import Levels
from sqlminer.mining.loop import level_steps
from sqlminer.mining.task import Task, take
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
def beside(work: Workspace, items: str | None = None) -> Iterator[Workspace]:
    """A workspace for trials that leave `work` as it is. It has all the items, or those that a query gives."""
    with workspace(work.engine, work.schema) as trial:
        for name in {"segments", "ancestors", "matches"}.intersection(work.tables):
            trial.build(name, "query/all", table=work.tables[name])
        trial.create("items", items or work.render("query/all", table=work.tables["items"]))
        yield trial


def wanted_levels(work: Workspace, lengths: range, sets: list[int], without: Sequence[int] = ()) -> list[str]:
    return [work.render("mine/targets/level", k=k, sets=sets, without=list(without)) for k in lengths]


class _Trial(Levels):
    """Raises each segment's count in `counts` to `margin` above that of its nth best itemset so far."""

    def __init__(self, work: Workspace, task: Task, plan: Plan, counts: dict[int, int], nth: int, margin: int) -> None:
        super().__init__(work, task, plan, min(counts.values()))
        self.counts, self.nth, self.margin = counts, nth, margin
        self.settled: set[int] = set()

    def goes_on(self, k: int, counting: Counting) -> bool:
        self.raise_counts(k)
        return super().goes_on(k, counting)

    def raise_counts(self, k: int) -> None:
        for among in (rankings := self._rankings(k)):
            for segment, count in self.work.ask("plan/nth_count", among=among, column="count", nth=self.nth):
                self.counts[segment] = max(self.counts[segment], count + self.margin)
                self.settled.add(segment)
        if rankings:
            set_min_counts(self.work, self.task, self.counts)
            self.work.build(f"level_{k}", "plan/still_frequent", k=k)

    def _rankings(self, k: int) -> list[list[str]]:
        """Lists of queries. In each, every row has the count of a different wanted itemset of two or more items."""
        task, certain = self.task, self.task.certain
        found = [wanted_levels(self.work, range(2, k + 1), task.wanted)]
        if certain and not task.source.has_categories:
            # Adding the items that all holders have changes no count, so a level foretells a later one.
            longest = min(k, (task.settings.max_length or k + len(certain)) - len(certain))
            others = [number for number in task.wanted if number not in certain]
            found.append(wanted_levels(self.work, range(1, longest + 1), others, without=certain))
        return list(filter(None, found))

    def look_ahead(self, k: int, total: int, only_the_best: bool = True) -> None:
        # With a margin, a trial never keeps more than it wants. With none, it keeps whatever ties with the best.
        if not self.margin:
            super().look_ahead(k, total, only_the_best)


class _Probe(_Trial):
    """A trial that stops at pairs."""

    def goes_on(self, k: int, counting: Counting) -> bool:
        if k == 2:
            self.raise_counts(k)
        return k < 2 and super().goes_on(k, counting)

    def tail_partners(self) -> None:
        return None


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
        items, place = (
            self.work.render("query/all", table=self.work.tables["items"]),
            min(nth + 1, _ITEMS_IN_FIRST_TRIAL),
        )
        guess = dict(self.work.ask("plan/nth_count", among=[items], column="row_count", nth=place))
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
                    gives = self._gives(len(trial.done), counts)
                    return {s: Threshold(count, gives.get(s, Gives.NOTHING)) for s, count in counts.items()}
            finally:
                self.work.drop(*(set(self.work.tables) - before))
            counts.update({segment: max(floors[segment], counts[segment] // 4) for segment in too_high})

    def _probe(self, nth: int, margin: int) -> dict[int, int]:
        """Higher floors, where it can: further items and longer itemsets can only raise the count of the nth best."""
        floors = dict(self.floors)
        size = max(isqrt(2 * nth), _ITEMS_IN_PROBE // isqrt(len(floors)))
        set_min_counts(self.work, self.task, floors)
        items, task = self.work.render("plan/some_items", size=size), self.task
        with beside(self.work, items) as work, suppress(LimitError):
            for step in level_steps(task, _Probe(work, task, self.plan, floors, nth, margin)):
                take(work, step)
        return floors

    def _gives(self, depth: int, min_counts: Mapping[int, int]) -> dict[int, Gives]:
        settings = self.task.settings
        if self.task.sides:
            # A trial sees only the holders, and so knows no confidence.
            wanted = wanted_levels(self.work, range(2, depth + 1), self.task.wanted)
            found = self.work.ask("plan/nth_count", among=wanted, column="count", nth=1) if wanted else []
            return {segment: Gives.RULES for segment, count in found if count >= min_counts[segment]}
        depth = min(depth, 1 + (settings.max_lhs or depth))
        found = self.work.ask("plan/yield", depth=depth, confidence=settings.min_confidence) if depth > 1 else []
        return {segment: Gives.RULES if confident else Gives.ITEMSETS for segment, confident in found}
