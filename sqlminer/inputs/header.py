"""Finds the header among the first rows of a text file or sheet, or finds that there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from sqlminer.inputs import names
from sqlminer.inputs.cells import NO, Rows, has_digit, is_flag, is_number, shape, unpadded
from sqlminer.inputs.onehot import beside_own_names
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Reading

_MOST_TITLE_ROWS = 12
_USUAL_NAMES = ("|".join(names.TID + names.ROW_KEY + names.ITEM + names.ITEMS + names.QUANTITY),)


def find_header(rows: Rows, reading: Reading, *, unusual: bool = False) -> int | None:
    """The index of the header in `rows`, none of which is empty. What comes before it is a title.

    With `unusual`, the format seldom has a header, so that only a plain one is taken for one.
    """
    if reading.header is False:
        return None
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    first: int | None = None
    doubtful = not reading.layout and _is_aligned(rows[0], rows[1:])
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        below = rows[index + 1 :]
        data = _recurs(row, below)
        if _is_header(row, below, reading, data=data, titled=index > 0):
            # Any row of words may pass for a header, so only its names can put it before an earlier one.
            if any(_could_head(above, row) for above in rows[:index]) and not _is_named(row, reading):
                doubtful = True
                break
            # A lone word such as "Orders" is the header only if no fuller one follows.
            if filled[index] > 1 or (usual == 1 and len(row) == max(map(len, rows))):
                return index
            first = 0 if index == 0 else first
        elif data:
            break
    if first is not None:
        return first
    if reading.header or (reading.layout in ("table", "onehot") and not _recurs(rows[0], rows[1:])):
        return next(i for i, count in enumerate(filled) if count > 1 or usual == 1)
    if not doubtful and (unusual or _is_data(rows[0], rows[1:])):
        return None
    raise SqlminerError(
        f"Cannot tell whether the first row ({names.listed(unpadded(rows[0]), 5)}) is a header or data. "
        "Give --header or --no-header, and --layout if the rows are not baskets."
    )


def count_title_rows(rows: Rows, lines: Sequence[int], reading: Reading) -> int:
    """With no header to mark its end, a title shows by being a comment, or by the only gap in the `lines`."""
    if reading.header is False:
        return 0
    comments = sum(1 for _ in takewhile(lambda row: re.match(r"# |sep=", row[0] + " "), rows[:-1]))
    gaps = [index for index, (line, after) in enumerate(pairwise(lines), 1) if after > line + 1]
    if len(gaps) == 1 and gaps[0] <= min(_MOST_TITLE_ROWS, len(rows) // 3):
        title, body = rows[: gaps[0]], rows[gaps[0] :]
        words, values = (_words([cell for row in part for cell in row]) for part in (title, body))
        wordy = all(len(unpadded(row)) <= 2 and not is_number(row[0]) for row in title)
        expected = reading.header or reading.layout in ("table", "onehot") or _is_named(title[-1], reading)
        if expected and _could_head(title[-1], body[0]) and not any(map(has_digit, title[-1])):
            return comments  # The gap may as well follow the header.
        if wordy and not words & values and not set(map(shape, words)) & set(map(shape, values)):
            return len(title)
    return comments


def _could_head(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a row is too full to be plainly a title. A header may leave one column unnamed."""
    filled = sum(map(bool, row))
    return len(unpadded(row)) >= len(unpadded(below)) and filled >= max(2, sum(map(bool, below)) - 1)


def _is_named(row: Sequence[str], reading: Reading) -> bool:
    """Whether a row has a name that a flag gives, or several usual ones."""
    wanted = set(map(names.plain, reading.expected))
    return bool(wanted & set(map(names.plain, row))) or len(names.called(row, _USUAL_NAMES) + names.numbered(row)) > 1


def _words(row: Sequence[str]) -> set[str]:
    """The cells, and the parts of those that may be lists."""
    return {word.strip(" '\"[]{}()") for cell in set(row) for word in re.split("[,;|]", cell)} - {""}


def _recurs(row: Sequence[str], below: Rows) -> bool:
    """Whether most of a row's values come again. A few copies of the whole row may be a repeated header."""
    if below and 2 * sum(other == row for other in below) >= len(below):
        return True
    words = _words(row)
    again = words & _words([cell for other in below if other != row for cell in other])
    return 2 * len(again) >= len(words)


def _is_header(row: Sequence[str], below: Rows, reading: Reading, *, data: bool, titled: bool) -> bool:
    cells = [cell for cell in row if cell]
    others = [other for other in below if other != row]
    usual = names.called(cells, _USUAL_NAMES)
    if (
        _heads_flags(row, others)
        or _heads_own_names(row, below)
        or (len(set(usual)) > 1 and names.called(usual, names.TID) and usual == cells)
    ):
        return True
    if not row[0] and cells == list(map(str, range(len(cells)))):  # As pandas saves unnamed columns.
        return len(cells) > 1
    if data or not (below or _is_named(row, reading)):
        return False
    values = {cell for other in others for cell in other}
    new = [cell for cell in cells if cell not in values]
    wanted = set(map(names.plain, reading.expected))
    if wanted & set(map(names.plain, new)):
        return True
    if series := names.numbered(cells):
        return shape(series[0]) not in set(map(shape, values))
    if any(map(is_number, cells)):
        return False
    # One usual name could be an item, so the rest of its row must be new as well.
    if len(set(usual) - values) > 1 or (usual and new == cells and (not titled or _spans(row, others))):
        return True
    return _spans(row, others) and any(
        cell and not has_digit(cell) and _all_have_digits(others, place) for place, cell in enumerate(row)
    )


def _spans(row: Sequence[str], below: Rows) -> bool:
    """Whether a row is as wide as nearly all the rows below it."""
    width = len(unpadded(row))
    return sum(len(unpadded(other)) > width for other in below) <= len(below) // 10


def _all_have_digits(rows: Rows, place: int) -> bool:
    column = [row[place] for row in rows if place < len(row) and row[place] not in ("", "NA", "?")]
    # The last rows may hold totals.
    return len(column) > max(1, len(rows) // 2) and all(
        map(has_digit, column[: len(column) - min(3, len(column) // 5)])
    )


def _heads_flags(row: Sequence[str], below: Rows) -> bool:
    """Whether names stand over one-hot cells. The first column may be an id."""
    start = int(len(row) > 2)
    # The last row may hold totals.
    flags = {cell.lower() for other in below[: -1 if len(below) > 4 else None] for cell in other[start:]}
    words = flags.difference(NO)
    in_words = len(words) <= 2 < len(below) and any(other.count(cell) > 1 for other in below for cell in other if cell)
    return (
        len(row) > 1
        and any(flags)
        and (all(map(is_flag, flags)) or (in_words and words.isdisjoint(map(str.lower, row))))
        and all(unpadded(row)[start:])
        and not all(map(is_flag, row[start:]))
        and 2 * sum(len(other) == len(row) for other in below) > len(below)
    )


def _heads_own_names(row: Sequence[str], below: Rows) -> bool:
    """With a blank for no, the row may as well be a basket of all items, if there are other such."""
    return any(beside_own_names(row, below) or ()) or (_is_aligned(row, below) and row not in below)


def _is_aligned(row: Sequence[str], below: Rows) -> bool:
    """Whether each item has a column of its own, with gaps where it is not held."""
    return beside_own_names(row, below) is not None and not all(map(all, map(unpadded, below)))


def _is_data(row: Sequence[str], below: Rows) -> bool:
    values = {cell for other in below for cell in other}
    shapes = {shape(value) for value in values if has_digit(value)}
    return (
        not below
        or bool(_words(row) & _words(list(values)))
        or any(shape(cell) in shapes for cell in row)
        or any(len(other) > len(row) for other in below)
    )
