"""The evidence in a table with a column an item: its marks, and the columns that are no items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from sqlminer.inputs.cells import NO, YES, Rows, amount, is_flag, is_number
from sqlminer.inputs.names import listed
from sqlminer.inputs.sample import Sample
from sqlminer.model.errors import SqlminerError

_MOST_MARKS = 5


class Marks(NamedTuple):
    """How cells differ from the usual yes and no. Words are in lower case."""

    given: tuple[str, ...] = ()
    """By --true, for a held item."""
    own_names: bool = False
    """Whether a cell that holds its column's name is held."""
    others: tuple[str, ...] = ()
    """The words that are seen beside those, and so mean no."""


def beside_own_names(header: Sequence[str], rows: Rows) -> set[str] | None:
    """If most columns hold either their own name or one word for no: that word, and "" if there are blanks."""
    rows = [row for row in rows if list(row) != list(header)]
    named = [(name, cells) for name, *cells in zip_longest(header, *rows, fillvalue="") if name and name in cells]
    others = {cell for name, cells in named for cell in cells if cell != name}
    if 2 * len(named) <= max(2, len(header)) or len(words := others - {""}) > 1 or any(map(is_number, header)):
        return None
    is_no = all(word.lower() in NO or any(list(row).count(word) > 1 for row in rows) for word in words)
    return others if is_no and words.isdisjoint(header) else None


class Onehot:
    def __init__(self, sample: Sample, names: Sequence[str], true: Sequence[str]) -> None:
        """Its own sample has 1 and 0 in place of any unusual marks."""
        given = tuple(mark.strip().lower() for mark in true)
        marked = [name for name in names if len(set(sample.values[name])) <= _MOST_MARKS]
        if given:
            seen = {name: set(map(str.lower, sample.values[name])) for name in marked}
            if not (held := [cells for cells in seen.values() if cells.intersection(given)]):
                known = listed(sorted(map(repr, set().union(*seen.values()))), 6)
                raise SqlminerError(f"No column of marks holds --true {true[0]!r}. They hold {known or 'nothing'}.")
            self.marks = Marks(given, others=tuple(sorted(set().union(*held).difference(given, NO))))
        else:
            others = beside_own_names(names, sample.rows(names))
            self.marks = Marks(own_names=others is not None, others=tuple(map(str.lower, filter(None, others or ()))))
        self.sample = sample
        if any(self.marks):
            flags = dict.fromkeys(self.marks.others, "0") | dict.fromkeys(given, "1")
            columns = [
                ["1" if cell == name else flags.get(cell.lower(), cell) for cell in cells] if name in marked else cells
                for name, cells in sample.values.items()
            ]
            self.sample = replace(sample, fetch=lambda: list(zip(*columns, strict=True)))

    def fits(self, names: Sequence[str], *, quantities: bool) -> bool:
        """Whether the columns, after an id, hold marks or else `quantities` that are often zero."""
        sample = self.sample
        if len(names) > 1 and not sample.holds_flags(names[0]) and sample.is_unique(names[0]):
            names = names[1:]
        if len(names) < 2 or not any(map(sample.filled, names)):
            return False
        others = [name for name in names if not sample.holds_flags(name)]
        if not others or not quantities:
            return not others
        if len(names) > 2 and self._two_marks(names):
            return True
        if not all(is_flag(cell) or is_number(cell) for name in others for cell in set(sample.values[name])):
            # One column of remarks among many flags is named later, as a stray.
            return 4 * len(others) <= sum(bool(sample.filled(name)) for name in names) - len(others)
        cells = [cell for name in names for cell in sample.values[name]]
        # Padded baskets of item numbers are mostly blank too, but only at the ends of the rows.
        counted = filter(None, cells) if sample.is_padded(names) else cells
        return 3 * sum(not amount(cell) for cell in counted) >= len(cells) or bool(self.total(names))

    def _two_marks(self, names: Sequence[str]) -> list[str]:
        """The words that may mark a held item, if most columns have the same one or two, and they are unusual."""
        columns = [set(map(str.lower, self.sample.values[name])) for name in names]
        # An id or a remark shares no value with other columns.
        places = Counter(cell for cells in columns for cell in cells if amount(cell))
        columns = [
            cells
            for cells in columns
            if len(cells.difference(NO)) <= 2 and max(map(places.__getitem__, cells), default=0) > 1
        ]
        words = {cell for cells in columns for cell in cells if amount(cell)}
        has_no = any(not amount(cell) for cells in columns for cell in cells)
        is_known = all(word in YES or is_number(word) for word in words) and (len(words) < 2 or has_no)
        are_shared = all(3 * sum(word in cells for cells in columns) >= max(4, len(names)) for word in words)
        if is_known or len(words) > 2 or not are_shared or len(self.sample.values[names[0]]) < 3:
            return []
        return sorted(words, key=lambda word: (word.startswith("n"), self._count(word, names), word))

    def _count(self, word: str, names: Sequence[str]) -> int:
        return sum(cell.lower() == word for name in names for cell in self.sample.values[name])

    def total(self, names: Sequence[str]) -> str | None:
        """The last column, if it holds the sum of the others or counts those that are held."""
        rows = [list(map(amount, row)) for row in self.sample.rows(names)]
        sums = all(abs(sum(row[:-1]) - row[-1]) < 1e-6 for row in rows)
        counts = all(sum(cell > 0 for cell in row[:-1]) == row[-1] for row in rows)
        adds_up = sum(sum(map(bool, row[:-1])) > 1 for row in rows) > 1
        return names[-1] if (sums or counts) and adds_up else None

    def strays(self, names: Sequence[str]) -> list[str]:
        """The columns that are more like a code, a total or an age than like the others."""
        sample = self.sample
        if not self.marks.given and (words := self._two_marks(names)):
            raise SqlminerError(
                f"Cannot tell which of the marks means that an item is held. Give "
                f"{' or '.join(f'--true {word!r}' for word in words)}; or --layout table, if the rows are records."
            )
        numbers = [name for name in names if not sample.holds_flags(name)]
        for name in numbers:
            if odd := {cell for cell in sample.values[name] if not (is_flag(cell) or is_number(cell))}:
                raise self._unknown_mark(name, odd)

        def is_stray(cells: list[str]) -> bool:
            among_flags = 3 * len(numbers) <= len(names) and len(cells) > 9
            if all(map(amount, cells)):
                return among_flags or len(set(cells)) > 3 or len(cells) > 19
            is_money = any(amount(cell) % 1 or amount(cell) > 9 for cell in cells)
            return among_flags and (is_money or 5 * sum(not is_flag(cell) for cell in cells) > len(cells))

        return [name for name in numbers if is_stray(sample.values[name])]

    def _unknown_mark(self, name: str, odd: set[str]) -> SqlminerError:
        is_item = any(cell.lower() in YES for cell in self.sample.values[name])
        fixes = [f"if {name} is no item, give --skip-column {name!r}"] * (not is_item)
        fixes += ["correct it, or give each mark of a held item with --true"] * (is_item or len(odd) == 1)
        fixes += ["for records, give --layout table"] * (not is_item)
        return SqlminerError(f"{name} holds {min(odd)!r}, which is neither yes, no nor a quantity: {'; '.join(fixes)}.")
