"""The rows that a run mines."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class Source:
    sql: str
    tid: Sequence[str]
    item: str
    by: str | None = None
    text_tid: Sequence[str] = ()
    """The tid columns in which a blank, like a NULL, means no tid."""
    roll_up: str | None = None
    ignores: Sequence[str] | None = None
    """As in engines.equality.Equality, for the item. A script cannot know it."""
    checksums_as_printed: bool = False
    """Format 1 took its checksums from each tid's text, as the mining session printed it."""
    skip_rows_without_tid: bool = False
    hashes_tids: bool = False
    """Whether to gather baskets by a hash of the tid, which is faster than by text. It is checked to be unique."""
    spellings: str | None = None
    lineage: str | None = None
    by_ignores: Sequence[str] = ()
    """As `ignores`, for matching the segments of rows that are not the run's own."""
    later: bool = False
    """Whether a transaction is a pair of orders, with a column `later` that says which of them a row is from."""

    @property
    def is_collated(self) -> bool:
        """Whether the item's text may carry a collation."""
        return not {"number", "time"}.issuperset(self.ignores or ())

    @property
    def has_categories(self) -> bool:
        """Whether categories are mined beside their items."""
        return self.lineage is not None and not self.roll_up
