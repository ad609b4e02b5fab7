"""When a column takes two values for one."""

from typing import NamedTuple

from sqlminer.engines.base import Column, Engine


class Equality(NamedTuple):
    ignores: frozenset[str]
    """What two texts may differ in, and still mean one value: case, padding, accents, the Unicode form, or how a
    number or a time is written."""
    has_spellings: bool
    """Whether the column itself can hold one value in several texts, as with Milk and MILK, or 1 and 1.0."""


def equality_of(engine: Engine, sql: str, column: Column) -> Equality:
    if column.kind == "text" and not column.foreign:
        ignores = frozenset(engine.ignored_in_text(sql, column.name))
        return Equality(ignores, bool(ignores))
    if column.kind in ("integer", "number"):
        ignores = frozenset(["number"])
    elif column.duckdb_type.startswith(("DATE", "TIMESTAMP")):
        ignores = frozenset(["time"])
    else:
        ignores = frozenset(["case"] if column.duckdb_type in ("BOOLEAN", "UUID") else [])
    return Equality(ignores, bool(column.foreign) or column.duckdb_type == "INTERVAL")
