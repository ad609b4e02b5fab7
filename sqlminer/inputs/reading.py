"""What the user says about a source, and the (tid, item) query that comes of it."""

from dataclasses import dataclass
from typing import Literal

Layout = Literal["long", "baskets", "list", "onehot", "table"]


@dataclass(frozen=True)
class Reading:
    """How to read a source. What is left out is inferred."""

    table: str | None = None
    query: str | None = None
    tid: tuple[str, ...] = ()
    item: str | None = None
    where: str | None = None
    by: str | None = None
    label: str | None = None
    layout: Layout | None = None
    header: bool | None = None
    delimiter: str | None = None
    sheet: str | None = None
    skip_column: tuple[str, ...] = ()
    encoding: str | None = None
    ignore_case: bool = False
    bins: int | None = None


@dataclass(frozen=True)
class Transactions:
    """A query with a row for each item of each transaction. A transaction with no item has a NULL one."""

    sql: str
    tid: tuple[str, ...]
    item: str
    by: str | None = None
    label: str | None = None
    layout: Layout = "long"
    table: str | None = None
    """The table or view that was read, if there is one."""
    stable: bool = False
    """Whether `sql` only filters a stored table, and so is cheap to read twice and gives the same rows."""
    how: str = "long"
    """How it was read, for the summary: "baskets, no header"."""
    notes: tuple[str, ...] = ()
