"""Hands rows that only Python can read to DuckDB, through a file of JSON arrays."""

import glob
import json
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from uuid import UUID

from sqlminer.dialects import DUCKDB
from sqlminer.engines.base import Column
from sqlminer.inputs.names import unique_names

_TYPES = {
    bool: "BOOLEAN",
    Integral: "BIGINT",
    Real: "DOUBLE",
    Decimal: "DOUBLE",
    datetime: "TIMESTAMP",
    date: "DATE",
    UUID: "UUID",
}
_encode = json.JSONEncoder(default=str, separators=(",", ":"), check_circular=False).encode


def write_arrays(rows: Iterable[Sequence[object]], path: Path) -> str:
    """Save the rows, and return the path as DuckDB needs it."""
    with path.open("w", encoding="ascii") as file:
        file.writelines(_encode(row) + "\n" for row in rows)
    return glob.escape(str(path.absolute()))


def common_type(classes: set[type]) -> str:
    """The DuckDB type that holds values of all these classes."""
    found = {
        next((name for base, name in _TYPES.items() if issubclass(cls, base)), "VARCHAR")
        for cls in classes - {type(None)}
    }
    return found.pop() if len(found) == 1 else "DOUBLE" if found == {"BIGINT", "DOUBLE"} else "VARCHAR"


def spool_table(header: Sequence[str], rows: Iterable[Sequence[object]], path: Path) -> str:
    """A relation over the rows, each column typed by all of its values."""
    signatures: set[tuple[type, ...]] = set()

    def watched() -> Iterable[Sequence[object]]:
        for row in rows:
            signatures.add(tuple(map(type, row)))
            yield row

    pattern = write_arrays(watched(), path)
    columns = [
        Column(name, common_type({signature[place] for signature in signatures}))
        for place, name in enumerate(unique_names(header))
    ]
    return DUCKDB.render("load/spooled", path=pattern, columns=columns)
