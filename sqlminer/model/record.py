"""A run's row in the catalogue. store/stored_format.py says how it is written."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import frozen

from sqlminer.model.reading import ReadingOptions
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
class Recipe:
    """What `refresh` needs, besides the settings. It holds no password and no data."""

    reading: ReadingOptions
    in_place: bool = False
    source: str | None = None
    """The file, glob or database, unless the run is stored in it or it has no name."""
    hierarchy: str | None = None
    """This and `labels` are as in the settings, but name a file in full."""
    labels: str | None = None
    lacks: str | None = None
    """What else mining needed that could not be stored, for people."""
    threads: int | None = None
    memory_limit: str | None = None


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
    mended: Sequence[str] = ()
    """The kinds of untidiness that were found in the source's items and ids."""
    basket_sizes: BasketSizes | None = None
    """A script does not note them."""
    stored_as: Mapping[str, str] | None = None
    """The names that an earlier format gave to some of the tables."""
    recipe: Recipe | None = None
    """A script has none, and neither has format 1."""


class RunTables(NamedTuple):
    """What the templates in sql/query/ take as `run`."""

    tables: Mapping[str, str]
    segmented: bool
    labelled: bool
    targeted: bool
    """Whether it was mined for some sides only. Its itemsets then say which of them are `wanted`."""
    next: bool
    """Whether its transactions are pairs of orders. Its items then say whether they are of the `later` one."""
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
        segmented, targeted = bool(details.source.by), bool(settings.sides) or settings.next
        return RunTables(tables, segmented, bool(settings.labels), targeted, settings.next, details.depth)


class Replaced(NamedTuple):
    """The run that a new one took the place of."""

    time: datetime
    transactions: int
    itemsets: int
    rules: int | None
    refreshed: bool = False
    kept_rules: int | None = None
    """After `refresh`, how many of its rules the new one has too."""
