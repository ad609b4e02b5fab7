"""Finds columns: by the name that a flag gives, or by the names that people usually choose."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from sqlminer.engines.base import Column
from sqlminer.model.errors import SqlminerError, did_you_mean

_LANGUAGES = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
EXPORTS = _LANGUAGES.pop("exports")


def plain(name: str) -> str:
    """A name without case, accents, spaces or punctuation, so that Order ID, order_id and OrderId are one."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def _any_word(role: str, usable: Callable[[str], bool] = bool) -> str:
    words = (plain(word) for language in _LANGUAGES.values() for word in language.get(role, "").split())
    return f"({'|'.join(filter(usable, words))})"


def _joined(noun: str, what: str) -> str:
    return f"{noun}{what}|{what}{_any_word('of')}?{noun}"


def quantity_patterns(gap: str = "", usable: Callable[[str], bool] = bool) -> tuple[str, str]:
    """`gap` may stand between the words of a name."""
    word, how, units = (_any_word(role, usable) for role in ("quantity", "after_quantity", "units"))
    return gap.join(["(order|line|sales?|invoice|net)?", "(item|product)?", word, f"{how}?", ""]), units


_TRANSACTION, _ITEM, _KEY, _DESCRIPTION = map(_any_word, ("transaction", "item", "key", "description"))
_CODE, _NAME = _joined(_ITEM, _KEY), _joined(_ITEM, _any_word("name"))
_DESCRIBED = f"{_joined(_ITEM, _DESCRIPTION)}|{_DESCRIPTION}"
# Patterns over `plain` names, the surest first.
TID = ("tid", f"{_TRANSACTION}|{_joined(_TRANSACTION, _KEY)}|transactions")
ROW_KEY = ("id|index|rowid|row",)
ITEM = (
    "item",
    f"{_ITEM}s?(id|no|number|code|name|description|list)?|{_CODE}|{_NAME}|{_DESCRIBED}|{_any_word('items')}",
)
ITEM_CODE = (f"{_CODE}|sku",)
ITEMS = (f"{_ITEM}(s|s?list)|itemsets?|baskets?|transactions?",)
QUESTION = ("(q|question|answer|response|rating)[0-9]+",)
SERIAL = ("|n|no|nr|num|(.*(number|serial))|case|record|obs|respondent|participant|subject|column[0-9]+",)
QUANTITY = quantity_patterns()
LABEL = (f"{_NAME}|(display|{_ITEM})?({_any_word('name')}|label)", f"{_DESCRIBED}|{_ITEM}?desc", _ITEM)


def called(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """The names that fit the first pattern that any of them fits."""
    by_name = {name: plain(name) for name in names}
    for pattern in patterns:
        if found := [name for name in by_name if re.fullmatch(pattern, by_name[name])]:
            return found
    return []


def numbered(names: Iterable[str]) -> list[str]:
    """The longest series such as Item 1, Item 2, … or 0, 1, …"""
    series: dict[str, list[tuple[int, str]]] = {}
    for name in names:
        if match := re.fullmatch(r"(\D*)(\d{1,6})", plain(name)):
            series.setdefault(match[1], []).append((int(match[2]), name))
    longest = max(map(sorted, series.values()), key=len, default=[])
    in_order = all(number == longest[0][0] + i for i, (number, _) in enumerate(longest))
    return [name for _, name in longest] if len(longest) > 1 and in_order else []


def unique_names(header: Sequence[str], width: int = 0) -> list[str]:
    """Column names that SQL accepts: a blank one becomes column3, a repeated one name_2."""
    names: dict[str, str] = {}
    for place, cell in enumerate([*header, *[""] * (width - len(header))], 1):
        name = stem = cell.strip() or f"column{place}"
        copy = 1
        while name.lower() in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name.lower()] = name
    return list(names.values())


def listed(names: Sequence[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def find_column(columns: list[Column], name: str, flag: str) -> str:
    """The real name of the column that `flag` calls `name`, in any letter case, or by its position."""
    names = [column.name for column in columns]
    if name in names:
        return name
    for simplify in (str.casefold, plain):
        found = [real for real in names if simplify(real) == simplify(name)]
        if len(found) == 1 and simplify(name):
            return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return names[int(name) - 1]
    raise SqlminerError(
        f"There is no column {name!r} for {flag}. The columns are {listed(names)}.{did_you_mean(name, names)}"
    )
