"""Chooses how to count, by the engine's costs and the figures of level 1."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import comb, sqrt
from typing import NamedTuple

from sqlminer.engines.costs import Costs
from sqlminer.engines.workspace import Workspace
from sqlminer.model.plan import WORD, Counting, Pairs, Plan

SAMPLE = 64
_BYTES_PER_MASK = 100
"""Lists cannot spill. This allows for their slack, their copies, and the tables beside them."""
_MASKS_AT_ONCE = 25_000_000
_HEAD = 56
"""This leaves 8 bits of a word for an item's partners in the tail, and few items have more."""
_LEAST_SHARE_OF_HEAD = 0.125
_MOST_PARTNERS = 200
_PAIRS_IN_CACHE = 1_000_000
"""So many different pairs are counted as fast without buckets."""
_PRIMES = (262_139, 524_287, 1_048_573, 2_097_143, 4_194_301)


class PairPass(NamedTuple):
    """Counting pairs straight from the baskets."""

    cost: float
    pairs: int
    longest: int
    """The longest basket whose pairs are listed."""
    set_aside: int
    """How many baskets are longer."""


class Baskets:
    """What the gathered baskets are like."""

    def __init__(self, work: Workspace, head: int) -> None:
        shapes = work.ask("plan/basket_lengths", head=head)
        self.head, self.tails, self.lengths = head, Counter[int](), Counter[int]()
        """How many baskets have each number of tail items, and of all items."""
        for tail, head_items, baskets, *_ in shapes:
            self.tails[tail] += baskets
            self.lengths[tail + head_items] += baskets
        self.count = self.lengths.total()
        self.first = min((first for *_, first, _ in shapes), default=0)
        self.occurrences = sum(length * baskets for length, baskets in self.lengths.items())
        self.had_repeats = any(rows != self.occurrences for *_, rows in shapes)

    def cuts(self, parts: int) -> tuple[int, ...]:
        return tuple(self.first + self.count * part // parts for part in range(1, parts))


@dataclass(frozen=True)
class Estimate:
    """The plan, with the figures behind it."""

    counting: Counting
    pair_pass: PairPass
    """The one that is taken, over the tails if the head is in masks."""
    all_pairs: PairPass
    baskets: Baskets
    joined_pairs: int


def head_size(work: Workspace, plan: Plan, order: str) -> int:
    """How many items to gather as a mask. The head is the last in the `order`, and pays only if those are frequent."""
    masks_from = work.engine.costs.masks_from
    if plan.head is not None or plan.needs_masks:
        return _HEAD if plan.head is None else plan.head
    if plan.pairs or not masks_from or order != "frequency":
        return 0
    items, rows, in_head = map(int, work.ask("plan/occurrences", head=_HEAD)[0])
    # Each item costs a square of masks, however few its rows.
    if rows < max(masks_from, items * WORD // 2) or in_head < rows * _LEAST_SHARE_OF_HEAD:
        return 0
    return WORD if items <= WORD else _HEAD


def estimate(
    work: Workspace, plan: Plan, baskets: Baskets, min_count: int, joined_pairs: int, max_rows: int
) -> Estimate:
    costs, head, occurrences = work.engine.costs, baskets.head, baskets.occurrences
    words = plan.words or min(8, 1 << ((baskets.count - 1) // WORD).bit_length())
    [(highest_code, comparisons)] = work.ask("plan/pair_work", chunk_bits=WORD * words)

    all_pairs = _cheapest_pair_pass(baskets.lengths, plan, costs, min_count, joined_pairs)
    tail_pairs = _cheapest_pair_pass(baskets.tails, plan, costs, min_count, joined_pairs)
    by_listing: Pairs = "masks" if head else "baskets"
    by_covers = (
        occurrences * costs.set_bit + joined_pairs * costs.candidate_pair + float(comparisons) * costs.compare_covers
    )
    # Transposing the masks is not charged here, since it also gives the covers that the other ways have yet to make.
    pairs = plan.pairs or ("covers" if by_covers < tail_pairs.cost else by_listing)
    if pairs == "covers" and joined_pairs > max_rows:
        pairs = by_listing
    pair_pass = tail_pairs if pairs == "masks" else all_pairs
    least_pair_count, radix = min_count - pair_pass.set_aside, int(highest_code) + 1
    mask_parts = 1 + occurrences // min(_MASKS_AT_ONCE, work.engine.memory() // _BYTES_PER_MASK) if head else 1
    sort_parts = 1 + all_pairs.pairs // costs.values_sorted_at_once if costs.values_sorted_at_once else 1
    counting = Counting(
        pairs=pairs,
        words=words,
        long_basket=pair_pass.longest if pair_pass.set_aside else None,
        least_pair_count=least_pair_count,
        head=head,
        radix=radix,
        in_array=radix**2 < min(costs.keys_in_array, 4 * pair_pass.pairs),
        scans=4 if baskets.count < costs.rows_per_thread * 2 and all_pairs.pairs > 1_000_000 else 1,
        mask_cuts=baskets.cuts(plan.parts or mask_parts),
        sort_cuts=baskets.cuts(plan.parts or sort_parts),
    )
    buckets = _buckets(work, counting, pair_pass.pairs, least_pair_count) if plan.buckets is None else plan.buckets
    return Estimate(replace(counting, buckets=buckets), pair_pass, all_pairs, baskets, joined_pairs)


def _cheapest_pair_pass(
    lengths: Mapping[int, int], plan: Plan, costs: Costs, min_count: int, joined_pairs: int
) -> PairPass:
    """With fewer than min_count baskets set aside, every frequent pair still occurs in the others."""
    pairs = sum(comb(length, 2) * baskets for length, baskets in lengths.items())
    passes: list[PairPass] = []
    set_aside = 0
    for length, baskets in sorted(lengths.items(), reverse=True):
        if set_aside >= min_count or (passes and not length):
            break
        lookups = min(joined_pairs, pairs / (min_count - set_aside)) * set_aside
        passes.append(PairPass(pairs * costs.count_pair + lookups * costs.look_up_pair, pairs, length, set_aside))
        pairs -= comb(length, 2) * baskets
        set_aside += baskets
    if plan.long_basket:
        return next((each for each in passes if each.longest <= plan.long_basket), passes[-1])
    cheapest = min(passes)
    return cheapest if cheapest.cost < passes[0].cost / 2 else passes[0]


def _buckets(work: Workspace, counting: Counting, pairs: int, least_count: int) -> int:
    """The fewest buckets that leave an average one far below the minimum count, if hashing first pays at all."""
    fits_no_array = 0 < work.engine.costs.keys_in_array <= counting.radix**2
    # Fuller buckets than this would too often reach the minimum count by chance.
    most_pairs = _PRIMES[-1] * (least_count - 1.5 * sqrt(least_count))
    if counting.pairs == "covers" or not fits_no_array or not _PAIRS_IN_CACHE < pairs < most_pairs:
        return 0
    [(distinct,)] = work.ask("plan/distinct_pairs", counting=counting, sample=SAMPLE)
    if distinct < _PAIRS_IN_CACHE:
        return 0
    return next((prime for prime in _PRIMES if pairs / prime < least_count / 4), _PRIMES[-1])


def _projecting(costs: Costs, known: Estimate) -> float:
    """What it costs, for each occurrence of a first item, to project covers by sorting."""
    return costs.number_occurrence + 2 * known.all_pairs.pairs / known.baskets.occurrences * costs.project_pair


def tail_partners(work: Workspace, known: Estimate, forced: bool) -> int | None:
    """Counting.tail_partners. Seeking many partners in long baskets costs more than projecting by a sort."""
    costs, tails = work.engine.costs, known.baskets.tails.items()
    [(most, sought)] = work.ask("plan/tail_work")
    # An item is the likelier to be in a basket, the longer that is.
    length = sum(length**2 * baskets for length, baskets in tails) / max(1, sum(a * b for a, b in tails))
    by_masks = float(sought) * (costs.seek_partner + length * costs.compare_code)
    pays = most <= _MOST_PARTNERS and by_masks < 2 * known.baskets.occurrences * _projecting(costs, known)
    return int(most) if forced or pays else None


def projection_pays(work: Workspace, known: Estimate, frequent_pairs: int) -> bool:
    """Whether projected covers cost less than whole ones, going by the candidates of level 3."""
    costs = work.engine.costs
    [row] = work.ask("plan/cover_work", chunk_bits=WORD * known.counting.words)
    whole_bits, projected_bits, whole_comparisons, projected_comparisons = (float(value or 0) for value in row)
    if known.counting.pairs == "covers":
        whole_bits = 0  # Level 2 has made them.
    # The more of the pairs are frequent, the more work lies beyond level 3.
    per_comparison = costs.compare_covers * (2.5 + 20 * (frequent_pairs / known.joined_pairs) ** 2)
    whole = whole_bits * costs.set_bit + whole_comparisons * per_comparison
    return projected_bits * _projecting(costs, known) + projected_comparisons * per_comparison < whole
