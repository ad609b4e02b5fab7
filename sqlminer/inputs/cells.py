"""What the text of a cell looks like."""

import re
from collections.abc import Sequence
from functools import lru_cache

Rows = Sequence[Sequence[str]]
MISSING = ("na", "n/a", "n.a.", "nan", "null", "(null)", "none", "nil", "<na>", "\\n", "(blank)", "undefined")
"""What programs write for a missing value, in lower case."""
YES = ("1", "1.0", "true", "t", "yes", "y", "x")
NO = ("", "0", "0.0", "false", "f", "no", "n", "?", "-", "na", "n/a", "nan", "null", "none")
NUMBER = r"^[-+]?([0-9]+[.,]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"

_FLAGS = frozenset(YES + NO)


def is_flag(cell: str) -> bool:
    return cell.lower() in _FLAGS or (is_number(cell) and amount(cell) in (0, 1))


def is_number(cell: str) -> bool:
    return re.match(NUMBER, cell) is not None


@lru_cache(maxsize=4096)  # A one-hot sample has few different cells, and very many of each.
def amount(cell: str) -> float:
    """What a cell adds to a sum, as in load/untidy/sums.sql. A mark counts as 1."""
    number = re.sub(r"[$¢-¥₠-⃀\s]", "", cell)
    if re.search(r"\d[.,]\d{3}[.,]", number):
        number = re.sub(r"[.,](\d{3})", r"\1", number)
    return float(number.replace(",", ".")) if is_number(number) else float(cell.lower() not in NO)


def has_digit(cell: str) -> bool:
    return re.search(r"\d", cell) is not None


def shape(cell: str) -> str:
    """A cell with each run of digits as one 9, so that T17 and T204 look alike."""
    return re.sub(r"\d+", "9", cell)


def divides_better(one: Rows, other: Rows) -> bool:
    """Whether `one` has a clearly smaller vocabulary. A wrong separator joins parts of names in ever new ways."""

    def letters(rows: Rows) -> int:
        return sum(map(str.isalnum, "".join({cell for row in rows for cell in row})))

    return 5 * letters(one) < 4 * letters(other)


def unpadded(row: Sequence[str]) -> Sequence[str]:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]
