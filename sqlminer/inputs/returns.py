"""Return lines: order lines with zero or less in their quantity. They are no purchases."""

from collections.abc import Sequence

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.dialects import Dialect
from sqlminer.inputs import names


def find_quantity(columns: list[Column]) -> str | None:
    """Text counts too, since one odd cell makes text of a file's whole column."""
    usable = [column.name for column in columns if column.kind in ("integer", "number", "text")]
    return next(iter(names.called(usable, names.QUANTITY)), None)


def returns_sql(engine: Engine, query: str, quantity: str, *, returns: bool) -> str:
    """The rows of `query` that are returns, or else all the others."""
    [column] = [column for column in engine.columns(query) if column.name == quantity]
    return engine.render("load/returns", query=query, quantity=column, returns=returns)


def without_returns_unseen(dialect: Dialect, query: str, named: Sequence[str]) -> str:
    """For a script, which finds the quantity's column only as it runs."""
    # Not every database's encoding has the letters of other languages.
    usable = names.quantity_patterns(gap="[^a-z0-9]*", usable=str.isascii)
    if not (patterns := [f"^{pattern}$" for pattern in usable if not names.called(named, [pattern])]):
        return query
    return dialect.render("load/returns", query=query, quantity=None, patterns=patterns, returns=False)
