"""The first rows of a source, and the evidence that they give about its columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from sqlminer.engines.base import Column
from sqlminer.inputs.cells import Rows, has_digit, is_flag, is_number, shape, unpadded
from sqlminer.model.reading import Layout, Reading

FILENAME = "filename"
SAMPLE_ROWS = 1000
SAMPLE_CELLS = 200_000


@dataclass
class Sample:
    columns: list[Column]
    fetch: Callable[[], Rows]
    """Gives the rows as trimmed text. It is not called where names and types leave no doubt."""
    has_names: bool = True
    overflows: bool = False
    """Whether rows go on past the header."""
    usual_layout: Layout | None = None
    """What this format holds, unless the rows show otherwise."""
    added: Sequence[str] = ()
    """The columns that are not the source's own, and so hold nothing unless a flag says so."""

    @cached_property
    def values(self) -> dict[str, list[str]]:
        rows = self.fetch()
        return {
            column.name: [row[place] if place < len(row) else "" for row in rows]
            for place, column in enumerate(self.columns)
        }

    def with_filename(self, reading: Reading) -> "Sample":
        """With the column that names each row's file, if a flag asks for it and the files have none of their own."""
        asked = " ".join(
            f"{' '.join(each.named)} {each.expressions} {each.query}" for each in (reading, reading.usual) if each
        )
        if FILENAME not in asked.lower() or any(column.name.lower() == FILENAME for column in self.columns):
            return self
        width, columns = len(self.columns), [*self.columns, Column(FILENAME, "VARCHAR")]

        def fetch() -> Rows:
            return [[*row[:width], *[""] * (width - len(row)), FILENAME] for row in self.fetch()]

        return replace(self, columns=columns, fetch=fetch, added=[FILENAME])

    def filled(self, name: str) -> list[str]:
        return [cell for cell in self.values[name] if cell]

    def rows(self, names: Sequence[str]) -> list[tuple[str, ...]]:
        return list(zip(*(self.values[name] for name in names), strict=True))

    def repeats(self, *key: str) -> bool:
        keys = [row for row in self.rows(key) if any(row)]
        return len(set(keys)) < len(keys)

    def groups(self, *key: str) -> bool:
        """Whether rows share a key, or leave it blank below its first row."""
        return self.repeats(*key) or 10 * sum(not all(row) for row in self.rows(key)) > len(self.rows(key))

    def go_together(self, one: str, other: str) -> bool:
        """Whether each value of one column has one value of the other, where both are filled."""
        pairs = set(filter(all, self.rows([one, other])))
        return all(len(set(cells)) == len(pairs) for cells in zip(*pairs, strict=True))

    def is_unique(self, name: str) -> bool:
        return all(self.values[name]) and not self.repeats(name)

    def holds_flags(self, name: str) -> bool:
        return all(map(is_flag, self.values[name]))

    def holds_numbers(self, name: str) -> bool:
        return all(map(is_number, self.filled(name)))

    def counts_up(self, name: str, steps: Sequence[int] = (1,)) -> bool:
        cells = self.values[name]
        return all(map(str.isdecimal, cells)) and all(int(b) - int(a) in steps for a, b in pairwise(cells))

    def numbers_lines(self, name: str, tid: Sequence[str]) -> bool:
        """Whether nearly every transaction has the lowest numbers of a column, as with 1, 2, 3 or 10, 20, 30."""
        lines: dict[tuple[str, ...], set[int]] = {}
        for *key, cell in self.rows([*tid, name]):
            if cell.isdecimal():
                lines.setdefault(tuple(key), set()).add(int(cell))
        numbers = sorted(set().union(*lines.values()))
        lowest = sum(found == set(numbers[: len(found)]) for found in lines.values())
        return len(numbers) > 1 and len(lines) > 1 and 10 * lowest >= 9 * len(lines)

    def stands_apart(self, name: str, among: Sequence[str]) -> bool:
        """Whether a column holds numbers, codes or dates of a form that the other columns hardly have."""
        cells = self.filled(name)
        if not cells or not all(map(has_digit, cells)):
            return False
        forms = set(map(shape, set(cells)))
        rest = [cell for other in among if other != name for cell in self.filled(other)]
        return 4 * sum(shape(cell) in forms for cell in rest) < len(rest)

    def is_padded(self, names: Sequence[str]) -> bool:
        """Whether rows differ in length, with blanks only at their ends."""
        rows = list(map(unpadded, self.rows(names)))
        return len(set(map(len, rows))) > 1 and sum(not all(row) for row in rows) <= len(rows) // 20

    def are_answers(self, names: Sequence[str]) -> bool:
        """Whether most rows are full, and often repeat one of a few values, as answers on a scale do."""
        rows = [list(filter(None, row)) for row in self.rows(names)]
        full = sum(len(row) == len(names) for row in rows)
        doubled = sum(len(set(row)) < len(row) for row in rows)
        return len(set().union(*rows)) <= 10 and 2 * full > len(rows) > 4 and 3 * doubled > len(rows)

    def are_baskets(self, names: Sequence[str]) -> bool:
        """Whether the columns draw on one vocabulary, and a row seldom has a value twice."""
        if self.are_answers(names):
            return False
        sizes = [len(set(self.filled(name))) for name in names]
        rows = [list(filter(None, row)) for row in self.rows(names)]
        shared = sum(sizes) - len(set().union(*rows))
        if self.is_padded(names):
            # Records whose last field is optional are padded too, but come in just two lengths.
            return shared > 0 or len(set(map(len, rows))) > 2 or len(rows) < 5
        doubled = sum(len(set(row)) < len(row) for row in rows)
        return 3 * shared > sum(sizes) - max(sizes) and 4 * doubled < len(rows)

    def leads(self, name: str, among: Sequence[str]) -> bool:
        """Whether a column has many values that the others hardly have, though those share theirs."""
        cells, rest = self.filled(name), [cell for other in among if other != name for cell in self.filled(other)]
        known = set(rest)
        shared = sum(cell in known for cell in cells)
        return len(set(cells)) > 4 and 2 * len(known) < len(rest) and 10 * shared < len(cells)

    def filler(self) -> str | None:
        """The word that pads short rows to one length, as NA or 0 may."""
        rows = self.rows([name for name in self.values if name not in self.added])
        word = Counter(row[-1] for row in rows).most_common(1)[0][0] if rows else ""
        counts = [row.count(word) for row in rows]
        pads = all(word not in row[: len(row) - count] for row, count in zip(rows, counts, strict=True))
        is_full = all(map(all, rows)) and len(set().union(*rows)) > 3
        return word if pads and is_full and len(set(counts)) > 2 else None
