"""The ranges that the table layout cut a run's numbers into. Its items name them: column=low..high."""

import re
from collections.abc import Iterable

from sqlminer.queries.stored import StoredRun

_NUMBER = r"-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|inf(?:inity)?)"
_RANGE = re.compile(rf"(.*)=({_NUMBER})(?:\.\.({_NUMBER}))?", re.IGNORECASE | re.DOTALL)


def cells_of(run: StoredRun) -> set[str]:
    """Its items, if it was read in the table layout."""
    return set(run.items.names()) if run.record.details.how.startswith("table") else set()


def _by_column(cells: Iterable[str]) -> dict[str, list[re.Match[str]]]:
    columns: dict[str, list[re.Match[str]]] = {}
    for match in sorted(filter(None, map(_RANGE.fullmatch, cells)), key=lambda match: float(match[2])):
        columns.setdefault(match[1], []).append(match)
    return columns


def ranges_of(cells: Iterable[str]) -> list[tuple[str, str, str, str]]:
    """As Reading.ranges. A column that was cut has no gaps and no ends, so that every new number is in a range."""
    ranges = []
    for column, items in _by_column(cells).items():
        lows = highs = [item[2] for item in items]
        if any(item[3] for item in items):
            lows, highs = ["-Infinity", *lows[1:]], [*lows[1:], "Infinity"]
        ranges += [(column, low, high, item[0]) for low, high, item in zip(lows, highs, items, strict=True)]
    return ranges


def cut_differently(a: set[str], b: set[str]) -> set[str]:
    """The cells that only one of two runs has, in the columns that either cut into ranges."""
    columns = _by_column(a ^ b).values() if a and b else ()
    return {item[0] for items in columns if any(item[3] for item in items) for item in items}
