"""How to count. Every choice gives the same result."""

from dataclasses import dataclass
from typing import Literal

from sqlminer.model.errors import UsageError

WORD = 64
Pairs = Literal["baskets", "masks", "covers"]


@dataclass(frozen=True)
class Plan:
    """Overrides of the cost model, for tests and benchmarks."""

    pairs: Pairs | None = None
    covers: Literal["projected", "masks", "whole"] | None = None
    words: int | None = None
    """64-bit words in a row of a cover: 1, 2, 4 or 8."""
    long_basket: int | None = None
    """Baskets longer than this are set aside in the pair pass, if there are few enough."""
    parts: int | None = None
    """Projected covers are made for this many parts of the baskets, one after another."""
    head: int | None = None
    """How many of the most frequent items are gathered as a mask: 0 to 64."""
    buckets: int | None = None
    """Into how many buckets the pairs are hashed before they are counted, or 0."""

    def __post_init__(self) -> None:
        least = int(self.needs_masks)
        if self.head is not None and not least <= self.head <= WORD:
            raise UsageError(f"This plan's head must be from {least} to {WORD}, not {self.head}.")

    @property
    def needs_masks(self) -> bool:
        return "masks" in (self.pairs, self.covers)


@dataclass(frozen=True)
class Counting:
    """The plan of one run. The defaults suit sparse data of any size, as a script must."""

    pairs: Pairs = "baskets"
    words: int = 8
    long_basket: int | None = None
    least_pair_count: int | None = None
    """How often a frequent pair must occur in the baskets that are not set aside as long."""
    radix: int = 2_654_435_761
    """A number above every code. Near a power of two, many pairs would have the same hash in PostgreSQL."""
    in_array: bool = False
    """Whether to count pairs in an array of radix² numbers."""
    buckets: int = 0
    scans: int = 1
    """Into how many scans to split baskets that are too few to keep several threads busy."""
    mask_cuts: tuple[int, ...] = ()
    sort_cuts: tuple[int, ...] = ()
    """The basket numbers at which to divide the work of transposing masks, and of projecting by a sort."""
    head: int = 0
    tail_partners: int | None = None
    """The most tail items that one item is frequent with, or None if covers are not to come from masks."""
