"""Chooses how to count, by estimated cost. Every choice gives the same result."""

from dataclasses import dataclass
from math import comb
from typing import Literal, NamedTuple

from sqlminer.workspace import Workspace

# Nanoseconds a row, measured on DuckDB. Only their ratios matter.
_COUNT_PAIR = 9
_LOOK_UP_PAIR = 12
_COMPARE_COVERS = 36
_CANDIDATE_PAIR = 60
_SET_BIT = 45
_NUMBER_OCCURRENCE = 80
_PROJECT_PAIR = 7


@dataclass(frozen=True)
class Plan:
    """Overrides of the cost model, for tests and benchmarks."""

    pairs: Literal["baskets", "covers"] | None = None
    covers: Literal["projected", "whole"] | None = None
    words: int | None = None
    """64-bit words in a row of a cover: 1, 2, 4 or 8."""
    long_basket: int | None = None
    """Baskets longer than this are set aside in the pair pass, if there are few enough."""
    parts: int | None = None
    """Projected covers are built from this many shares of the baskets, one after another."""


class PairPass(NamedTuple):
    """Counting pairs straight from the baskets."""

    cost: float
    pairs: int
    longest: int
    """The longest basket whose pairs are listed."""
    set_aside: int
    """How many baskets are longer."""


class Planner:
    def __init__(self, work: Workspace, plan: Plan, min_count: int, joined_pairs: int) -> None:
        self.work, self.plan, self.joined_pairs = work, plan, joined_pairs
        self.lengths = [(int(length), int(baskets)) for length, baskets in work.ask("plan/basket_lengths")]
        self.baskets = sum(baskets for _, baskets in self.lengths)
        words_needed = -(-self.baskets // 64)
        self.words = plan.words or min(8, 1 << (words_needed - 1).bit_length())
        self.occurrences = sum(length * baskets for length, baskets in self.lengths)
        [(highest_code, comparisons)] = work.ask("plan/pair_work", chunk_bits=64 * self.words)
        self.stride = int(highest_code) + 1
        self._comparisons = float(comparisons)
        self.pair_pass = self._cheapest_pair_pass(min_count)

    def _cheapest_pair_pass(self, min_count: int) -> PairPass:
        """With fewer than min_count baskets set aside, every frequent pair still occurs in the others."""
        pairs = sum(comb(length, 2) * baskets for length, baskets in self.lengths)
        passes, set_aside = [], 0
        for length, baskets in self.lengths:
            if set_aside >= min_count:
                break
            lookups = min(self.joined_pairs, pairs / (min_count - set_aside)) * set_aside
            passes.append(PairPass(pairs * _COUNT_PAIR + lookups * _LOOK_UP_PAIR, pairs, length, set_aside))
            pairs -= comb(length, 2) * baskets
            set_aside += baskets
        if self.plan.long_basket:
            return next((each for each in passes if each.longest <= self.plan.long_basket), passes[-1])
        cheapest = min(passes)
        return cheapest if cheapest.cost < passes[0].cost / 2 else passes[0]

    @property
    def long_basket(self) -> int | None:
        return self.pair_pass.longest if self.pair_pass.set_aside else None

    @property
    def shares(self) -> int:
        """Into how many scans to split baskets that are too few to keep several threads busy."""
        return 4 if self.baskets < self.work.engine.rows_per_thread * 2 and self.pair_pass.pairs > 1_000_000 else 1

    @property
    def parts(self) -> tuple[list[int], bool]:
        """The basket numbers at which the projected covers are divided, and whether all parts fit in memory."""
        at_once = self.work.engine.values_sorted_at_once
        needed = self.plan.parts or (1 + self.pair_pass.pairs // at_once if at_once else 1)
        parts = max(needed, min(self.shares, 2))
        return [self.baskets * part // parts for part in range(1, parts)], needed == 1

    def counts_pairs_by_covers(self, max_rows: int) -> bool:
        if self.joined_pairs > max_rows:
            return False
        if self.plan.pairs:
            return self.plan.pairs == "covers"
        cost = self.occurrences * _SET_BIT + self.joined_pairs * _CANDIDATE_PAIR + self._comparisons * _COMPARE_COVERS
        return cost < self.pair_pass.cost

    def projects_covers(self, frequent_pairs: int) -> bool:
        """Asked once level 3 has its candidates."""
        if self.plan.covers:
            return self.plan.covers == "projected"
        [row] = self.work.ask("plan/cover_work", chunk_bits=64 * self.words)
        whole_bits, projected_bits, whole_comparisons, projected_comparisons = (float(value or 0) for value in row)
        if "covers_1" in self.work.tables:
            whole_bits = 0
        # The more of the pairs are frequent, the more work lies beyond level 3.
        per_comparison = _COMPARE_COVERS * (2.5 + 20 * (frequent_pairs / self.joined_pairs) ** 2)
        partners = 2 * self.pair_pass.pairs / self.occurrences
        whole = whole_bits * _SET_BIT + whole_comparisons * per_comparison
        projected = (
            projected_bits * (_NUMBER_OCCURRENCE + partners * _PROJECT_PAIR) + projected_comparisons * per_comparison
        )
        return projected < whole
