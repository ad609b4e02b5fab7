"""Finds what divides the lines of a text file into cells, and an id from the first item."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from sqlminer.inputs.cells import Rows, divides_better, has_digit
from sqlminer.inputs.files import File
from sqlminer.model.errors import SqlminerError

_DELIMITERS = "\t;|,"  # The least likely to be part of a name comes first.
_COLON = re.compile(r"\s*:(?!\d\d\b)\s*")
_SPACE = re.compile(r"\s+(?:[-=]\s+)?")


def find_delimiter(lines: Sequence[str], file: File) -> str:
    """The one that divides most rows, and then most evenly; spaces if there is none."""
    lines = [line.strip(" \r\n") for line in lines if line.strip()]
    rows = {delimiter: _split(lines, delimiter) for delimiter in _DELIMITERS + " "}

    def score(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in rows[delimiter] if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_DELIMITERS, key=score)
    divided, spaced = score(best)[0], score(" ")[0]
    numbers = sum(bool(re.fullmatch(r"\s*\d+ [\d\s]*", line)) for line in lines)
    if numbers > divided or (spaced and not divided) or (file.ending == ".dat" and spaced > 2 * divided):
        return " "
    return _unless_in_names(best, rows, file) if divided else ","


def has_single_quotes(lines: Sequence[str], delimiter: str) -> bool:
    """Whether they enclose every cell of the first row or of a column, as double quotes do in other files."""
    lines = [line.strip() for line in lines if line.strip()]
    if any('"' in line for line in lines) or not any("'" in line for line in lines):
        return False
    gap = re.escape(delimiter)
    rows = [re.findall(rf"(?:^|{gap}) *('(?:[^']|'')*'(?= *(?:{gap}|$))|[^{gap}]*)", line) for line in lines]
    # An apostrophe or a space that the reader would stumble over leaves the quotes to be taken off the items.
    return bool(_split(lines, delimiter, "'", strict=True)) and any(
        len(cells := set(part) - {""}) > 1 and all(cell.startswith("'") for cell in cells)
        for part in (rows[0], *zip_longest(*rows[1:], fillvalue=""))
    )


def _split(lines: Sequence[str], delimiter: str, quote: str = '"', strict: bool = False) -> Rows:
    try:
        rows = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=strict)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:
        return []


def _unless_in_names(best: str, rows: dict[str, Rows], file: File) -> str:
    """A comma in every name, as in "Milk, whole", divides more rows than the true delimiter does."""
    for rival in _DELIMITERS.replace(best, ""):
        ours, theirs = rows[best], rows[rival]
        divided = [i for i, row in enumerate(theirs[: len(ours)]) if sum(map(bool, row)) > 1 and '"' not in row[0]]
        if not divided or _is_rectangular(ours, divided):
            continue
        if divides_better(theirs, ours) and len({row[0] for row in theirs}) < len(theirs):
            return rival
        likelier = _DELIMITERS.index(rival) < _DELIMITERS.index(best) and 10 * len(divided) > len(theirs)
        if likelier and not divides_better(ours, theirs):
            raise SqlminerError(
                f"Cannot tell whether {rival!r} or {best!r} divides the lines of {file.name}. Give it with --delimiter."
            )
    return best


def _is_rectangular(rows: Rows, divided: list[int]) -> bool:
    """Whether the rows below any title have one width, so that a rival in the `divided` ones is inside a column."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    body = rows[min(divided[0], len(rows) // 2) :]
    return all(20 * sum(len(row) != width for row in part) <= len(part) for part in (body, [rows[i] for i in divided]))


def find_id_end(rows: Rows) -> re.Pattern[str] | None:
    """What ends an id that shares its cell with the first item, as in "T1: milk" or "T1 milk"."""
    items = {cell for row in rows for cell in row[1:]}
    ragged = len(set(map(len, rows))) > 2
    for gap in (_COLON, _SPACE):
        parts = [(*gap.split(row[0], maxsplit=1), "")[:2] for row in rows]
        # A name may be followed by one of its words, as a product is by its category.
        found = [
            (key, item)
            for (key, item), row in zip(parts, rows, strict=True)
            if item and item not in row and row[0] not in items and (gap is _COLON or has_digit(key))
        ]
        recur = 3 * sum(item in items for _, item in found) >= len(found)
        numbered = gap is _COLON and all(has_digit(key) for key, _ in found) and not any(map(gap.search, items))
        if len(found) > 1 and 4 * len(found) >= 3 * len(rows) and (recur or (numbered and ragged)):
            return gap
    return None
