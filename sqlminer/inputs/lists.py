"""Tells cells that hold a list of items from cells that hold one."""

import re

from sqlminer.errors import SqlminerError

SEPARATORS = ";|,"
# A printed list: ['a', 'b'], ["a"], ('a',), {a,b}, frozenset({'a'}) or NumPy's ['a' 'b'].
OPENING = r"^\s*(frozenset\(\{?|set\(|[\[{(])"
CLOSING = r"(\}\)|[\]})])\s*$"
ELEMENT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s'"][^,]*"""


def _printed(cells: list[str]) -> list[str]:
    return [cell for cell in cells if re.search(OPENING, cell) and re.search(CLOSING, cell)]


def are_printed(cells: list[str]) -> bool:
    printed = _printed(cells)
    # A GUID in braces or a name in brackets is one item.
    return 10 * len(printed) > 9 * len(cells) and any(re.search("[,'\"]", cell) for cell in printed)


def are_lists(cells: list[str], separator: str | None) -> bool:
    """Whether cells divide into a varying number of parts, which turn up in several positions."""
    if are_printed(cells):
        return True
    if not (separator := separator or _commonest_separator(cells)):
        return False
    lists = [[part.strip() for part in cell.split(separator)] for cell in cells]
    moves = {parts[0] for parts in lists} & {part for parts in lists for part in parts[1:]}
    varies = len(set(map(len, lists))) > 1
    return bool(moves and varies and 4 * sum(len(parts) > 1 for parts in lists) > len(lists))


def find_separator(cells: list[str], given: str | None) -> str | None:
    """What divides these lists, or None if they are printed ones."""
    if 2 * len(_printed(cells)) > len(cells):
        return None
    separator = given or _commonest_separator(cells)
    if not separator and (spaced := next((cell for cell in cells if " " in cell), None)):
        raise SqlminerError(f"Cannot tell what divides the list {spaced!r}. Give it with --delimiter.")
    return separator or ","


def _commonest_separator(cells: list[str]) -> str | None:
    counts = {separator: sum(separator in cell for cell in cells) for separator in SEPARATORS}
    if any(counts.values()):
        return max(counts, key=counts.__getitem__)
    words = [word for cell in cells for word in cell.split()]
    return " " if len(words) > len(cells) and all(map(str.isdecimal, words)) else None
