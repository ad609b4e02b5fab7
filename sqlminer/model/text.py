"""Text for people, in which a user's own words stay text."""

import re
from collections.abc import Iterable, Sequence

# Control characters, and those that reorder text or break a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, keep: str = "") -> str:
    return _UNPRINTABLE.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def shortened(name: str, longest: int) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    return name if len(name) <= longest else f"{name[: longest // 2]}…{name[-(longest // 2) :]}"


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that repeats an earlier one."""
    taken: dict[str, int] = {}
    for name in names:
        numbered = name
        while numbered in taken:
            taken[name] += 1
            numbered = f"{name} ({taken[name]})"
        taken[numbered] = 1
    return list(taken)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Two digits, but never 100% for less than all."""
    if 0.99 < share < 1:
        return "over 99%"
    return f"{float(f'{share * 100:.2g}'):g}%"


def times(lift: float) -> str:
    return f"{lift:,.{0 if lift >= 10 else 1 if lift >= 1.5 else 2 if lift >= 1.005 else 4}f}"


def items_text(items: Sequence[object]) -> str:
    """As in a cell: a, b, "c, d". No two lists give the same text."""
    return ", ".join(
        ['"' + name.replace('"', '""') + '"' if "," in name or name[:1] == '"' else name for name in map(str, items)]
    )


def joined(names: Sequence[object]) -> str:
    """As in a sentence: a, b and c."""
    return " and ".join(filter(None, (", ".join(map(str, names[:-1])), str(names[-1]))))
