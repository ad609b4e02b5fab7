"""A run's row in the catalogue. store/stored_format.py says how it is written."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import frozen

from sqlminer.model.settings import Settings
from sqlminer.model.source import Source


@frozen
class BasketSizes:
    """A transaction's size is its number of lines with an item."""

    lines: int
    largest: int
    up_to_1: int
    """How many transactions have at most this size."""
    up_to_5: int
    up_to_20: int


@frozen
class Details:
    source: Source
    """How to read the rows again. Its `sql` is empty if they are stored with the run."""
    tables: Sequence[str]
    """The run's stored tables, by their short names."""
    depth: int
    """How many levels have views."""
    title: str
    """The source's table or file, with no folder or address."""
    identity: str | None = None
    """Equal for runs from the same source, columns and filter."""
    files: Sequence[str] = ()
    """The files that it was read from, which no export may overwrite."""
    unknown_files: bool = False
    """Whether rows may have come from further files, as through a pipe."""
    how: str = "long"
    notes: Sequence[str] = ()
    basket_sizes: BasketSizes | None = None
    """A script does not note them."""
    stored_as: Mapping[str, str] | None = None
    """The names that an earlier format gave to some of the tables."""


class RunTables(NamedTuple):
    """What the templates in sql/query/ take as `run`."""

    tables: Mapping[str, str]
    segmented: bool
    labelled: bool
    targeted: bool
    """Whether it was mined for some sides only. Its itemsets then say which of them are `wanted`."""
    depth: int


@frozen
class Record:
    name: str
    store: str
    """The token in the names of the run's tables."""
    source: str
    settings: Settings
    details: Details

    def table_name(self, table: str) -> str:
        return f"_{self.store}_{(self.details.stored_as or {}).get(table, table)}"

    def tables(self, qualify: Callable[[str], str]) -> RunTables:
        tables = {table: qualify(self.table_name(table)) for table in self.details.tables}
        settings, details = self.settings, self.details
        return RunTables(tables, bool(details.source.by), bool(settings.labels), bool(settings.sides), details.depth)


class Replaced(NamedTuple):
    """The run that a new one took the place of."""

    time: datetime
    transactions: int
