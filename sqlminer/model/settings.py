"""What a run is asked to find."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf
from os import PathLike
from typing import Self

from attrs import evolve, field, frozen

from sqlminer.model.arguments import Number, expanded, item_names, one_of, proportion, texts
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options
from sqlminer.model.reading import LetterCase, NextOrder, Selection
from sqlminer.model.secrets import redacted
from sqlminer.model.sides import SidePatterns, patterns

DEFAULT_SCHEMA = "sqlminer"
DEFAULT_MAX_ROWS = 20_000_000
HANDFUL = 5
"""A count below this says little, and in a small segment it makes nearly every subset frequent."""

_find, _items = Heading.FIND.flag, Heading.ITEMS.flag


@dataclass(frozen=True, eq=False)
class InMemory:
    """A side table that is a frame or a dict."""

    data: object

    def __str__(self) -> str:
        return f"a {type(self.data).__name__}"


def _support(value: Number | None) -> Fraction | None:
    return None if value is None else proportion(value, "--min-support", "--min-count")


def _confidence(value: Number) -> Fraction:
    return proportion(value, "--min-confidence")


def _side_table(value: object) -> str | InMemory | None:
    if isinstance(value, str | PathLike):
        return str(expanded(value)) or None
    return value if isinstance(value, InMemory | None) else InMemory(value)


@frozen(slots=False, kw_only=True)
class SideLengths(Options):
    max_lhs: int | None = field(
        default=None, metadata=_find("At most this many items on the left of a rule.", "K", least=1)
    )
    max_rhs: int | None = field(
        default=None, metadata=_find("At most this many items on the right of a rule.", "K", least=1)
    )

    def are_within(self, other: "SideLengths") -> bool:
        return (self.max_lhs or inf) <= (other.max_lhs or inf) and (self.max_rhs or inf) <= (other.max_rhs or inf)


@frozen(slots=False, kw_only=True)
class _Thresholds(Options):
    min_support: Fraction | None = field(
        default=None, converter=_support, metadata=_find("The least share of transactions: 0.01 or 1%.", "SHARE")
    )
    min_count: int | None = field(default=None, metadata=_find("The least number of transactions.", "N", least=1))
    min_confidence: Fraction = field(
        default=Fraction(1, 2),
        converter=_confidence,
        metadata=_find("The least confidence of a rule. Default: 0.5.", "SHARE"),
    )


@frozen(slots=False, kw_only=True)
class PlainSettings(SideLengths, SidePatterns, _Thresholds, Selection):
    """The settings that a script takes too, since they need no look at the data. A new one belongs here if it can."""

    max_length: int | None = field(default=None, metadata=_find("Stop at itemsets of this many items.", "K", least=1))
    rules: bool = field(default=True, metadata=_find("Find rules too, or itemsets only."))
    exclude: tuple[str, ...] = field(
        default=(),
        converter=item_names,
        metadata=patterns("Leave this item out. Its transactions still count.", Heading.ITEMS),
    )
    order: str = field(
        default="frequency",
        metadata=Heading.RUN.flag("The item order of the join step: frequency (default) or name.", "NAME"),
    )

    def check(self) -> None:
        super().check()
        one_of(self.order, ("frequency", "name"), "--order")
        if self.min_support == 0:
            raise UsageError("--min-support must be above 0. For every itemset that occurs, use --min-count 1.")


@frozen(slots=False, kw_only=True)
class Settings(NextOrder, LetterCase, PlainSettings):
    top_k: int | None = field(
        default=None, metadata=_find("Find the N most frequent itemsets of two or more items.", "N", least=1)
    )
    max_rows: int = field(
        default=DEFAULT_MAX_ROWS,
        metadata=_find(f"The size limit on candidates, itemsets and rules. Default: {DEFAULT_MAX_ROWS}.", "N", least=1),
    )
    hierarchy: str | InMemory | None = field(
        default=None,
        converter=_side_table,
        metadata=_items("Each item, then its categories: mine across them.", "FILE|TABLE"),
    )
    hierarchy_column: tuple[str, ...] = field(
        default=(),
        converter=texts,
        metadata=_items("Use only this column of the hierarchy. Repeatable.", "COL", repeats=True),
    )
    roll_up: str | None = field(default=None, metadata=_items("Mine only this column of the hierarchy.", "COL"))
    labels: str | InMemory | None = field(
        default=None, converter=_side_table, metadata=_items("Names to show for item codes.", "COL|FILE|TABLE")
    )
    label_column: str | None = field(
        default=None, metadata=_items("The column of a --labels table that holds the names.", "COL")
    )

    def check(self) -> None:
        super().check()
        if (self.roll_up or self.hierarchy_column) and not self.hierarchy:
            flag = "--roll-up" if self.roll_up else "--hierarchy-column"
            raise UsageError(f"{flag} names a column of --hierarchy, so give that too.")
        if self.label_column and not self.labels:
            raise UsageError("--label-column names a column of --labels, so give that too.")
        if len({self.next, bool(self.customer), bool(self.time)}) > 1:
            raise UsageError("--next, --customer COL and --time COL go together. Give all three, or none.")
        if self.next and self.hierarchy and not self.roll_up:
            raise UsageError("--next mines one level of a hierarchy. Choose it with --roll-up.")
        if self.next and not self.rules:
            raise UsageError("--next finds rules, so leave out --no-rules.")

    @property
    def target(self) -> str:
        """The flags that narrow the run to some rules."""
        return " ".join(filter(None, ("--next" * self.next, self.side_flags)))

    @property
    def transaction(self) -> str:
        """What n counts, for people."""
        return "order pair" if self.next else "transaction"

    @property
    def has_threshold(self) -> bool:
        return bool(self.min_support or self.min_count or self.top_k)

    def to_store(self) -> Self:
        """These settings with no password and no data."""
        hierarchy, labels = (side and str(side) for side in (self.hierarchy, self.labels))
        return evolve(self, where=self.where and redacted(self.where), hierarchy=hierarchy, labels=labels)
