"""Finds the minimum count that gives a wanted number of itemsets of two or more items.

A trial run starts from a guess and raises each segment's minimum count, level by level, to the count of the
nth best itemset so far. If it finds too few, the guess was too high, and the next trial starts lower.
"""

from collections import deque

from sqlminer.mining.levels import LevelLoop
from sqlminer.mining.plan import Plan
from sqlminer.mining.steps import Steps

_ITEMS_IN_FIRST_TRIAL = 500


class Search:
    def __init__(self, steps: Steps, plan: Plan, floors: dict[int, int]) -> None:
        """`floors` has the lowest minimum count that each segment may get."""
        self.steps, self.plan, self.floors = steps, plan, floors
        self.work = steps.work
        self.settled: set[int] = set()

    def top(self, wanted: int) -> dict[int, int]:
        """The minimum counts that give the `wanted` most frequent itemsets and their ties."""
        return self._search(wanted, margin=0)

    def at_most(self, wanted: int) -> dict[int, int]:
        """The lowest minimum counts that give no more than `wanted` itemsets, however many tie."""
        return self._search(wanted + 1, margin=1)

    def best_pair(self) -> int | None:
        """The count of the most frequent pair in any segment, if any two items ever meet."""
        counts = self.top(1)
        return max((counts[segment] for segment in self.settled), default=None)

    def _search(self, nth: int, margin: int) -> dict[int, int]:
        guess = dict(
            self.work.ask(
                "plan/nth_count", among=["items"], column="row_count", nth=min(nth + 1, _ITEMS_IN_FIRST_TRIAL)
            )
        )
        counts = {segment: max(floor, guess.get(segment, 0)) for segment, floor in self.floors.items()}

        def raise_counts(k: int) -> None:
            if k == 1:
                return
            levels = [f"level_{j}" for j in range(2, k + 1)]
            for segment, count in self.work.ask("plan/nth_count", among=levels, column="count", nth=nth):
                counts[segment] = max(counts[segment], count + margin)
                self.settled.add(segment)
            self._apply(counts)
            self.work.build(f"level_{k}", "plan/still_frequent", k=k)

        while True:
            self._apply(counts)
            self.steps.baskets()
            loop = LevelLoop(self.steps, self.plan, min(counts.values()))
            [deepest] = deque(loop.levels(raise_counts), maxlen=1)
            self.work.drop(*(f"level_{k}" for k in range(1, deepest.level + 1)))
            too_high = [s for s, floor in self.floors.items() if s not in self.settled and counts[s] > floor]
            if not too_high:
                return counts
            counts.update({segment: max(self.floors[segment], counts[segment] // 4) for segment in too_high})

    def _apply(self, counts: dict[int, int]) -> None:
        self.work.build("segments", "plan/set_min_counts", min_counts=counts, segmented=bool(self.steps.source.by))
