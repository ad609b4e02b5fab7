"""What a Python caller's rows look like: records with names, flags, order lines or baskets."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from numbers import Number
from typing import Any

from sqlminer.inputs.cells import has_digit
from sqlminer.inputs.names import ITEM, TID, called
from sqlminer.inputs.spool import is_missing
from sqlminer.model.errors import UsageError

_MANY = 20
_WIDEST_ORDER_LINE = 8


def own_names(row: Any) -> list[Any]:
    """The names that a row carries, as a named tuple, a dict or a database driver's row does."""
    if hasattr(row, "_fields"):
        return list(row._fields)
    # A pandas Series has keys too, but as a row it is a basket.
    return list(row.keys()) if hasattr(row, "keys") and not hasattr(row, "ndim") else []


def cells_of(row: Any, header: Sequence[Any], number: int) -> Sequence[Any]:
    if isinstance(row, Mapping):
        if len(row) == len(header) and all(name in row for name in header):
            return [row[name] for name in header]
    elif hasattr(row, "__len__") and len(row) == len(header):
        return list(row)
    raise UsageError(
        f"Row {number:,} ({row!r:.60}) lacks the columns of the first. Give a table, or a list of baskets."
    )


def common_width(rows: Sequence[Any]) -> int | None:
    """The length of the rows, if they are all sequences of one length."""
    ordered = all(isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1 for row in rows)
    return len(rows[0]) if ordered and len(set(map(len, rows))) == 1 else None


def are_flags(rows: Sequence[Sequence[Any]], said: bool) -> bool:
    """Whether all cells are 0 or 1. Unless the columns are `said` to be such, baskets of those two items are not."""
    cells = [cell for row in rows[:1000] for cell in row if not is_missing(cell)]
    if not all((isinstance(cell, Number) or type(cell).__name__ == "bool") and cell in (0, 1) for cell in cells):
        return False
    truths = any(type(cell).__name__ == "bool" for cell in cells)
    return bool(cells) and (said or truths or (len(set(cells)) == 2 and any(len(set(row)) < len(row) for row in rows)))


def are_columns(source: Mapping[Any, Any]) -> bool:
    """Whether a dict's lists are equally long, and under a usual column's name or each of its own type."""
    lists = list(source.values())
    if len(lists) < 2 or not all(isinstance(key, str) for key in source) or not common_width(lists):
        return False
    kinds = [{type(cell) for cell in cells if not is_missing(cell)} for cells in lists]
    return bool(called(source, TID + ITEM)) or (all(len(kind) == 1 for kind in kinds) and len(set().union(*kinds)) > 1)


def why_not_baskets(rows: Sequence[Sequence[Any]]) -> str | None:
    """What else rows of one length may be, with the argument that would say so."""
    rows = rows[: 200_000 // len(rows[0]) + 2]
    if len(rows) < 2 or len(rows[0]) < 2 or not all(cell.__hash__ for row in rows for cell in row):
        return None
    example = f"Rows such as {tuple(rows[0])!r:.60}"
    cells = [cell for row in rows for cell in row if not is_missing(cell)]
    often_zero = 3 * cells.count(0) > len(cells) and 2 * sum(list(row).count(0) > 1 for row in rows) > len(rows)
    if often_zero and len(rows[0]) > 2 and all(isinstance(cell, Number) for cell in cells):
        return f'{example} may be quantities. If each column is an item, give layout="onehot".'
    if len(rows[0]) > 2 and {"0", "1"} == {cell for row in rows[1:] for cell in map(str, row)}:
        return f"{example} may be one-hot. If they are, give the flags as numbers, and any header as columns=[…]."
    if _are_order_lines(rows):
        fix = 'layout="long"' if len(rows[0]) == 2 else "tid and item by position, as in tid=1, item=2"
        return f"{example} may be order lines. If they are, give {fix}, or name the cells with columns=[…]."
    return None


def _are_order_lines(rows: Sequence[Sequence[Any]]) -> bool:
    columns = [[cell for cell in column if not is_missing(cell)] for column in zip(*rows, strict=True)]
    kinds = [{Number if isinstance(cell, Number) else type(cell) for cell in column} for column in columns if column]
    if all(len(kind) == 1 for kind in kinds) and len(set().union(*kinds)) > 1:
        return True
    # The order's id may follow the item, or the line's own id.
    places = range(min(3, len(columns)) if len(columns) <= _WIDEST_ORDER_LINE else 1)
    return any(_holds_ids(rows, place) for place in places)


def _holds_ids(rows: Sequence[Sequence[Any]], place: int) -> bool:
    """An order's id is on several different lines, and is not drawn from the items' vocabulary."""
    lines: dict[Any, set[tuple[Any, ...]]] = {}
    for row in rows:
        lines.setdefault(row[place], set()).add((*row[:place], *row[place + 1 :]))
    repeated = {key for key in lines if len(lines[key]) > 1}
    others_seen = {cell for each in lines.values() for line in each for cell in line if not is_missing(cell)}
    if len(lines) < 2 or not repeated or any(map(is_missing, rows[0])):
        return False
    width, numbers = len(rows[0]), all(isinstance(key, Number) for key in lines)
    apart = all(4 * len(some & others_seen) < len(some) for some in (repeated, set(lines)))
    in_runs = sum(1 for _ in groupby(row[place] for row in rows)) == len(lines)
    many, from_cursor = len(lines) > _MANY, isinstance(rows[0], tuple)
    if not numbers:
        codes = all(has_digit(str(key)) and "=" not in str(key) for key in lines)
        return apart and (width == 2 or many or codes)
    # Ids and items that are both numbers overlap by chance.
    if width == 2:
        return (apart and len(others_seen) < len(rows)) or many or from_cursor
    return (apart and many) or (in_runs and width <= _WIDEST_ORDER_LINE and (many or from_cursor))
