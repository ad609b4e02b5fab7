"""The names of a page's items and segments, as a reader sees them."""

from collections import Counter
from collections.abc import Iterable

from sqlminer.model.text import distinct, printable, shortened
from sqlminer.queries.stored import StoredRun

_LONGEST, _LONGEST_SHOWN = 500, 140


def readable(names: Iterable[str], longest: int = _LONGEST_SHOWN) -> list[str]:
    """Of a bounded length, and no two alike."""
    return distinct(shortened(printable(name), longest) for name in names)


class ItemNames:
    """Numbers the items, so that the page holds each name once."""

    def __init__(self, run: StoredRun) -> None:
        self._positions: dict[str, int] = {}
        columns = run.ask("query/hierarchy_columns") if "categories" in run.tables else []
        self._prefixes = [f"{column}=" for (column,) in columns]

    def numbered(self, items: Iterable[object]) -> list[int]:
        return [self._positions.setdefault(str(item), len(self._positions)) for item in items]

    def exact(self) -> list[str]:
        """As the commands give them."""
        return readable(self._positions, _LONGEST)

    def shown(self) -> list[str]:
        """The category aisle=dairy reads "any dairy". Namesakes in two columns keep their column."""
        categories = {
            name: (name.removeprefix(prefix), prefix[:-1])
            for name in self._positions
            for prefix in self._prefixes
            if name.startswith(prefix)
        }
        uses = Counter(value for value, _ in categories.values())
        words = {
            name: f"any {value}" + f" ({column})" * (uses[value] > 1) for name, (value, column) in categories.items()
        }
        return readable(words.get(name, name) for name in self._positions)
