"""What comes of reading a source."""

from dataclasses import dataclass

from sqlminer.engines.base import Engine
from sqlminer.model.reading import Layout, Untidiness


@dataclass(frozen=True)
class Transactions:
    """A query with a row for each item of each transaction. A transaction with no item has a NULL one."""

    sql: str
    tid: tuple[str, ...]
    item: str
    by: str | None = None
    label: str | None = None
    quantity: str | None = None
    """The column by which returns are to be left out. `sql` still has them."""
    ignores: tuple[str, ...] = ()
    """What was taken out of the items, and so does not matter in a name: case, padding."""
    layout: Layout = "long"
    table: str | None = None
    """The table or view that was read, if there is one."""
    stable: bool = False
    """Whether `sql` only reads a stored table, and so is cheap to read twice and gives the same rows."""
    how: str = "long"
    """How it was read, for the summary: "baskets, no header"."""
    notes: tuple[str, ...] = ()
    succession: tuple[str, ...] = ()
    """For --next, the customer and the time."""
    filler: str | None = None
    """A word that pads the baskets, and that `sql` still gives as an item."""
    mended: tuple[str, ...] = ()
    """The kinds of untidiness that were found in its items and ids."""
    ids: tuple[str, ...] = ()
    """What the source calls the columns of `tid`. There are none if its rows were numbered."""

    @property
    def needed(self) -> list[str]:
        """The columns that mining reads."""
        columns = (*self.tid, self.item, self.by, self.label, self.quantity, *self.succession)
        return list(dict.fromkeys(filter(None, columns)))


def mended_note(change: str, kind: Untidiness) -> str:
    return f"{change}. To read the source as typed, give --keep {kind}."


def narrowed(engine: Engine, found: Transactions) -> str:
    """Only the columns that mining reads."""
    return engine.render("load/columns", query=found.sql, columns=found.needed)
