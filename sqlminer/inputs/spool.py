"""Hands rows that only Python can read to DuckDB, through a file of JSON arrays."""

import glob
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from operator import itemgetter
from pathlib import Path
from types import NoneType
from typing import Any
from uuid import UUID

from sqlminer.engines.base import Column
from sqlminer.engines.dialects import DUCKDB
from sqlminer.inputs.names import unique_names

_TYPES = {
    bool: "BOOLEAN",
    Integral: "BIGINT",
    Real: "DOUBLE",
    Decimal: "DECIMAL",
    datetime: "TIMESTAMP",
    date: "DATE",
    UUID: "UUID",
}
_MOST_DIGITS = 38
_CELLS_IN_BATCH = 4000
_NEVER_MISSING = {str, int, bool, NoneType}


def _as_text(value: object) -> str:
    """Bytes are in hexadecimal. A memoryview would print as its address."""
    return value.hex() if isinstance(value, bytes | bytearray | memoryview) else str(value)


_encode = json.JSONEncoder(default=_as_text, separators=(",", ":"), check_circular=False).encode


def is_missing(value: object) -> bool:
    """None, NaN and pandas' NA, which pad the rows of frame.values."""
    return value is None or ((value != value) is not False and str(value) in ("nan", "NaN", "<NA>", "NaT"))


def write_arrays(rows: Iterable[Sequence[object]], path: Path) -> str:
    """Save the rows, and return the path as DuckDB needs it."""
    with path.open("w", encoding="ascii") as file:
        file.writelines(_encode(row) + "\n" for row in rows)
    return glob.escape(str(path.absolute()))


def decimal_type(whole_digits: int, scale: int) -> str:
    return f"DECIMAL({_MOST_DIGITS}, {scale})" if whole_digits + scale <= _MOST_DIGITS else "DOUBLE"


class Types:
    """Finds the DuckDB type that keeps apart all the values that it is shown."""

    def __init__(self) -> None:
        self.classes: set[type] = set()
        self._whole_digits, self._scale, self._zoned = 19, 0, False
        self._looks_closer = False

    def note(self, values: Sequence[Any], classes: set[type] | None = None) -> None:
        """`classes` are those of the values, if they are known."""
        if classes and classes <= {int, NoneType} and max(filter(None, values), default=0) >= 2**63:
            self.classes.add(Decimal)
            self._whole_digits = _MOST_DIGITS
        if not self.classes.issuperset(classes or map(type, values)):
            self.classes.update(map(type, values))
            self._looks_closer = any(issubclass(cls, Decimal | datetime) for cls in self.classes)
        for value in values if self._looks_closer else ():
            if isinstance(value, Decimal) and value.is_finite():
                self._whole_digits = max(self._whole_digits, value.adjusted() + 1)
                self._scale = max(self._scale, -int(value.as_tuple().exponent))
            elif isinstance(value, datetime):
                self._zoned |= value.tzinfo is not None

    @property
    def common(self) -> str:
        found = {
            next((name for base, name in _TYPES.items() if issubclass(cls, base)), "VARCHAR")
            for cls in self.classes - {NoneType}
        }
        if "DOUBLE" in found and found <= {"BIGINT", "DECIMAL", "DOUBLE"}:
            return "DOUBLE"
        if "DECIMAL" in found and found <= {"BIGINT", "DECIMAL"}:
            return decimal_type(self._whole_digits, self._scale)
        if found == {"TIMESTAMP"} and self._zoned:
            return "TIMESTAMPTZ"
        return found.pop() if len(found) == 1 else "VARCHAR"


def in_batches(rows: Iterable[Sequence[object]], width: int) -> Iterator[Sequence[Sequence[object]]]:
    left = iter(rows)
    return iter(lambda: list(islice(left, batch_size(width))), [])


def batch_size(width: int) -> int:
    return 1 + _CELLS_IN_BATCH // max(1, width)


def spool_table(
    header: Sequence[str],
    batches: Iterable[Sequence[Sequence[object]]],
    path: Path,
    ignored: Mapping[str, Collection[str]] | None = None,
) -> str:
    """A relation over the rows, each column typed by all of its values. In some, case or padding may be `ignored`."""
    types, longest_line = [Types() for _ in header], 2**24
    with path.open("w", encoding="ascii") as file:
        for batch in batches:
            cells = {}
            for place, column_types in enumerate(types):
                column = list(map(itemgetter(place), batch))
                if not _NEVER_MISSING.issuperset(classes := set(map(type, column))):
                    column = [None if is_missing(cell) else cell for cell in column]
                    classes = set(map(type, column))
                column_types.note(column, classes)
                cells[f"c{place}"] = column
            longest_line = max(longest_line, file.write(_encode(cells) + "\n"))
    columns = [Column(name, each.common) for name, each in zip(unique_names(header), types, strict=True)]
    pattern = glob.escape(str(path.absolute()))
    return DUCKDB.render(
        "load/spooled", path=pattern, columns=columns, ignored=ignored or {}, longest_line=longest_line
    )
