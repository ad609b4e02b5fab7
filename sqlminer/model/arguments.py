"""Checks on what callers pass. Messages name the flags, which the keyword arguments mirror."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TypeVar

from sqlminer.model.errors import UsageError, did_you_mean

Number = float | str | Fraction | Decimal
"""0.01, "1%", "1/3", or an exact number."""

_Target = TypeVar("_Target")

# Thresholds are compared in 38-digit integers, of which a count takes up to 10.
_MAX_DIGITS = 27


def exact(value: Number, flag: str) -> Fraction:
    """A non-negative threshold as a fraction. A float means its shortest decimal form."""
    text = str(value).strip()
    digits = text.removesuffix("%")
    try:
        if "/" not in digits and abs(Decimal(digits).adjusted()) > _MAX_DIGITS:
            raise OverflowError
        number = Fraction(digits) / (100 if text.endswith("%") else 1)
        if max(number.numerator, number.denominator) > 10**_MAX_DIGITS:
            raise OverflowError
    except OverflowError:
        raise UsageError(f"{flag} {text} has more than {_MAX_DIGITS} digits. Round it.") from None
    except (ValueError, ZeroDivisionError, InvalidOperation):
        raise UsageError(f"{flag} takes a number such as 0.05 or 5%, not {text!r}.") from None
    if number < 0:
        raise UsageError(f"{flag} cannot be negative.")
    return number


def proportion(value: Number, flag: str, count_flag: str | None = None) -> Fraction:
    number = exact(value, flag)
    if number > 1:
        meant = [f"{value}%"] if number <= 100 and "%" not in str(value) else []
        if count_flag and number.denominator == 1:
            meant.append(f"{count_flag} {number}")
        hint = f" Did you mean {' or '.join(meant)}?" if meant else ""
        raise UsageError(f"{flag} is a share between 0 and 1, not {value}.{hint}")
    return number


def whole(lowest: int = 1, /, **values: int | None) -> None:
    for name, value in values.items():
        if value is not None and (isinstance(value, bool) or not hasattr(value, "__index__") or value < lowest):
            raise UsageError(f"--{name.replace('_', '-')} takes a whole number from {lowest} up, not {value!r}.")


def one_of(value: str, choices: Sequence[str], flag: str) -> str:
    if value not in choices:
        raise UsageError(f"{flag} takes {', '.join(choices)}; not {value!r}.{did_you_mean(str(value), choices)}")
    return value


def texts(values: object) -> tuple[str, ...]:
    """None, one value or several, as text, each once."""
    return tuple(dict.fromkeys(str(each).lower() if isinstance(each, bool) else str(each) for each in several(values)))


def several(values: object) -> list[object]:
    if values is None:
        return []
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]


def item_names(values: object) -> tuple[str, ...]:
    """As `texts`, but a code that a data frame has turned into a float is still that code."""
    return texts(int(each) if isinstance(each, float) and each.is_integer() else each for each in several(values))


def name_parts(name: str) -> list[str]:
    """The parts of a dotted name, any of which may be quoted."""
    parts = re.findall(r'"((?:[^"]|"")+)"(?=\.|$)|`([^`]+)`(?=\.|$)|([^.]+)', name)
    return [double.replace('""', '"') or back or bare for double, back, bare in parts] or [name]


def expanded(target: _Target) -> _Target | str:
    """A path with its ~ spelled out, as a shell would. Anything else stays as it is."""
    is_home = isinstance(target, str | PathLike) and str(target).startswith("~/")
    return str(Path(str(target)).expanduser()) if is_home else target


def decimal_text(number: Fraction) -> str:
    """A fraction as a user would type it."""
    short = repr(float(number))
    return short if Fraction(short) == number else str(number)
