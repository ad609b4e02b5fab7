"""Guides the level loop of a live run: it notes each level's figures, plans, and keeps to the size limit."""

from collections.abc import Callable
from functools import cached_property
from math import comb
from time import perf_counter

from sqlminer.engines.workspace import Workspace
from sqlminer.mining import planner
from sqlminer.mining.planner import SAMPLE
from sqlminer.mining.task import Task
from sqlminer.model.errors import LimitError
from sqlminer.model.level import Level
from sqlminer.model.plan import Counting, Plan

_ENOUGH_SIBLINGS = 64
_WORTH_LOOKING_AHEAD = 200_000
"""With fewer candidates, making a level costs little more than proving that it is hopeless."""


class Levels:
    def __init__(
        self, work: Workspace, task: Task, plan: Plan, min_count: int, report: Callable[[Level], object] | None = None
    ) -> None:
        """`min_count` is the lowest of any segment. `report` is called with each level as it ends."""
        self.work, self.task, self.plan, self.min_count, self.report = work, task, plan, min_count, report
        self.max_rows = task.settings.max_rows
        self.done: list[Level] = []
        self.needs_covers = True
        self._joined = 0
        self._started = perf_counter()

    @property
    def _copies(self) -> int:
        """A lone target that is left out of the levels is added to a copy of each itemset."""
        return 2 if "target" in self.work.tables else 1

    def _figures(self, k: int, counting: Counting) -> tuple[int, int, int]:
        [(candidates, frequent, next_joined, self.needs_covers)] = self.work.ask(
            "plan/figures", source=self.task.source, counting=counting, k=k
        )
        self.work.drop(f"candidates_{k}")
        return candidates, frequent, next_joined

    def goes_on(self, k: int, counting: Counting) -> bool:
        candidates, frequent, next_joined = self._figures(k, counting)
        total = frequent + sum(level.frequent for level in self.done)
        stored = total * self._copies
        self._check(stored, f"Levels 1 to {k} have {stored:,} itemsets", k)
        joined, self._joined = self._joined or candidates, next_joined
        self.done.append(Level(k, joined, joined - candidates, candidates, frequent, perf_counter() - self._started))
        if self.report:
            self.report(self.done[-1])
        self._started = perf_counter()
        if not next_joined or k == self.task.settings.max_length:
            return False
        if k > 1:
            self._check(next_joined, f"Level {k + 1} would have {next_joined:,} candidates", k + 1)
            if next_joined > _WORTH_LOOKING_AHEAD:
                self.look_ahead(k, total)
        return True

    @cached_property
    def head(self) -> int:
        return planner.head_size(self.work, self.plan, self.task.settings.order)

    @cached_property
    def _baskets(self) -> planner.Baskets:
        return planner.Baskets(self.work, self.head)

    def had_repeats(self) -> bool:
        return self._baskets.had_repeats

    @cached_property
    def _estimate(self) -> planner.Estimate:
        return planner.estimate(self.work, self.plan, self._baskets, self.min_count, self._joined, self.max_rows)

    def counting(self) -> Counting:
        return self._estimate.counting

    def check_pairs(self) -> None:
        counting, pair_pass = self._estimate.counting, self._estimate.pair_pass
        if self._joined > self.max_rows:
            longest = self._estimate.all_pairs.longest
            what = f"A basket of {longest:,} frequent items has {comb(longest, 2):,} pairs on its own"
            self._check(comb(longest, 2), what, 2, "leave it out with --where")
        if min(self._joined, pair_pass.pairs // (self.min_count - pair_pass.set_aside)) > self.max_rows:
            sample = self.work.render("mine/count_pairs", source=self.task.source, counting=counting, sample=SAMPLE)
            about = SAMPLE * self.work.engine.count(sample)
            # An estimate refuses only what is clearly too large; the exact figure is checked afterwards.
            self._check(about // 2, f"Level 2 would have about {about:,} itemsets", 2)

    def tail_partners(self) -> int | None:
        if self.task.settings.max_length == 2 or self.plan.covers not in (None, "masks"):
            return None
        return planner.tail_partners(self.work, self._estimate, forced=self.plan.covers == "masks")

    def projects_covers(self) -> bool:
        if self.plan.covers:
            return self.plan.covers != "whole"
        return planner.projection_pays(self.work, self._estimate, self.work.count("level_2"))

    def look_ahead(self, k: int, total: int, only_the_best: bool = False) -> None:
        """Refuse now if level k proves that the later ones are too large: m items that go together make 2^m sets."""
        longest = self.task.settings.max_length
        for siblings, prefixes in self.work.ask(
            "plan/certain_siblings", source=self.task.source, k=k, at_top=only_the_best
        ):
            most = min(siblings, _ENOUGH_SIBLINGS, longest - k + 1 if longest else siblings)
            total += prefixes * sum(comb(siblings, added) for added in range(2, most + 1))
        total *= self._copies
        self._check(total, f"There would be at least {min(total, 10**12):,} itemsets", k + 1)

    def _check(self, rows: int, what: str, k: int, *other_fixes: str) -> None:
        if rows <= self.max_rows:
            return
        higher = f"raise --min-support or --min-count (now {self.min_count:,} transactions)"
        fixes = [higher] * (self.task.settings.min_support != 1) + list(other_fixes)
        fixes += [f"stop sooner with --max-length {k - 1}"] * (k > 2) or ["leave items out with --exclude"]
        advice = ", ".join(fixes)
        raise LimitError(
            f"{what}, over the limit of {self.max_rows:,} rows. {advice[0].upper()}{advice[1:]}, or raise --max-rows."
        )
