"""Tells cells that hold a list of items from cells that hold one."""

import re

from sqlminer.inputs.cells import divides_better, has_digit
from sqlminer.model.errors import SqlminerError

SEPARATORS = "\n;|,\N{FULLWIDTH SEMICOLON}\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}"
UNUSUAL_SEPARATORS = "/+&"
# A printed list: ['a', 'b'], ["a"], ('a',), {a,b}, frozenset({'a'}) or NumPy's ['a' 'b'].
OPENING = r"^\s*(frozenset\(\{?|set\(|[\[{(])"
CLOSING = r"(\}\)|[\]})])\s*$"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
ELEMENT = rf"""{_QUOTED}|[^,\s'"][^,]*"""
# A whole list with no other inside it.
FLAT = rf"""(?:frozenset\(\{{?|set\(|[\[{{(])(?:{_QUOTED}|[^\[\]{{}}()'"])*(?:\}}\)|[\]}})])"""


def _printed(cells: list[str]) -> list[str]:
    return [cell for cell in cells if re.search(OPENING, cell) and re.search(CLOSING, cell)]


def are_printed(cells: list[str]) -> bool:
    printed = _printed(cells)
    # A GUID in braces or a name in brackets is one item.
    return 10 * len(printed) > 9 * len(cells) and any(re.search("[,'\"]", cell) for cell in printed)


def are_rows(cells: list[str]) -> bool:
    """Whether printed lists are rows of a table, as (1, 'milk') is: of one length, with a number before a name."""
    rows = [re.findall(ELEMENT, re.sub(f"{OPENING}|{CLOSING}", "", cell)) for cell in _printed(cells)]
    return (
        len(rows) > 1
        and len(set(map(len, rows))) == 1
        and all(len(row) > 1 and has_digit(row[0]) for row in rows)
        and 2 * sum(not has_digit(row[1]) for row in rows) > len(rows)
    )


def are_lists(cells: list[str], separator: str | None) -> bool:
    """Whether cells divide into a varying number of parts, which turn up in several positions."""
    if are_printed(cells):
        return True
    if not (separator := separator or _commonest_separator(cells)):
        return False
    lists = [[re.sub(r"^\d+ ?[x×] | [x×] ?\d+$", "", part) for part in parts] for parts in _split(cells, separator)]
    moves = {parts[0] for parts in lists} & {part for parts in lists for part in parts[1:]}
    varies = len(set(map(len, lists))) > 1
    return bool(moves and varies and 4 * sum(len(parts) > 1 for parts in lists) > len(lists))


def find_separator(cells: list[str], given: str | None) -> str | None:
    """What divides these lists, or None if they are printed ones."""
    if 2 * len(_printed(cells)) > len(cells):
        if nested := next(filter(_is_nested, cells), None):
            raise SqlminerError(
                f"{nested[:60]!r} holds pairs or records, not items. Save a plain list of items, or a row an item."
            )
        return None
    separator = given or _commonest_separator(cells)
    if not separator and (spaced := next((cell for cell in cells if " " in cell), None)):
        raise SqlminerError(f"Cannot tell what divides the list {spaced!r}. Give it with --delimiter.")
    return separator or ","


def true_gap(cells: list[str], separator: str | None) -> str | None:
    """Where names may hold the separator, a pattern for those that end a name. Its two groups are what stays."""
    if not separator or separator == "\n":
        return None
    mark = re.escape(separator)
    lead, end = r"\d+(?:[.,]\d+)? ?[x×] ", r" [x×] ?\d+(?:[.,]\d+)?"
    gap = rf"\s*{mark}\s" + ("+" if any(f"{separator} " in cell for cell in cells) else "*")
    # Each part has a quantity, as in "1× Mug, red, 2× Tea".
    for edge, pattern in ((f"^{lead}", f"(){gap}({lead})"), (f"{end}$", f"({end}){gap}()")):
        parts = [part for cell in cells for part in re.sub(pattern, r"\1\n\2", cell).split("\n")]
        names = {re.sub(edge, "", part) for part in parts}
        # A part that only lacks its quantity is joined to a name that stands alone elsewhere.
        pieces = {piece.strip() for name in names if separator in name for piece in name.split(separator)}
        if all(re.search(edge, part) for part in parts) and names.isdisjoint(pieces):
            return pattern
    # It stands in brackets, as in "Pizza (large, thin)".
    in_brackets = any(re.search(rf"\([^()]*{mark}[^()]*\)", cell) for cell in cells)
    return rf"((?:\([^()]*\)|[^{mark}])*)(?:{mark}|$)()" if in_brackets else None


def _is_nested(cell: str) -> bool:
    """Whether a printed list is a mapping, as {'milk': 2} is, or holds other lists."""
    bare = re.sub(_QUOTED, "'", cell)
    inside = re.sub(OPENING, "", bare)
    return bool(re.match(r"\{[^,:]+: ", bare) or re.search(r"'\s*:|(^|,)\s*[\[{(]\s*('|\d+[,:])", inside))


def _split(cells: list[str], separator: str) -> list[list[str]]:
    return [[part.strip() for part in cell.split(separator)] for cell in cells]


def _commonest_separator(cells: list[str]) -> str | None:
    counts = {separator: sum(separator in cell for cell in cells) for separator in SEPARATORS}
    if any(counts.values()):
        # The commonest may be part of the names, as in "Milk, whole|Tea, green".
        best = max(counts, key=counts.__getitem__)
        return next((s for s in SEPARATORS if divides_better(_split(cells, s), _split(cells, best))), best)
    words = [word for cell in cells for word in cell.split()]
    return " " if len(words) > len(cells) and all(map(str.isdecimal, words)) else None
