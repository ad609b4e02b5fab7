"""How long and how many a run's rules can be."""

from collections.abc import Sequence
from math import comb

from sqlminer.model.errors import LimitError
from sqlminer.model.level import Level
from sqlminer.model.settings import SideLengths


def possible_rules(levels: Sequence[Level], rhs_length: int) -> int:
    """How many rules could have at most so many items on the rhs."""
    return sum(
        level.frequent * comb(level.level, r)
        for level in levels
        for r in range(1, min(rhs_length, level.level - 1) + 1)
    )


def rule_shape(depth: int, lengths: SideLengths) -> tuple[int, int]:
    """The most items in a rule, and the most on its rhs."""
    longest = min(depth, (lengths.max_lhs or depth) + (lengths.max_rhs or depth))
    return longest, max(1, min(longest - 1, lengths.max_rhs or longest))


def too_many_rules(max_rows: int, rhs_depth: int) -> LimitError:
    return LimitError(
        f"The rules would pass the limit of {max_rows:,} rows. Ask `sqlminer rules` for fewer, with "
        f"{'--max-rhs 1, ' * (rhs_depth > 1)}items for --lhs or --rhs-only, or a higher --min-confidence or "
        "--min-support; or raise --max-rows."
    )
