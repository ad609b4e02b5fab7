"""What a stored run can be asked. What is left out is as in the run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from attrs import field, frozen

from sqlminer.model.arguments import Number, exact, item_names, one_of, proportion, several, texts
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options
from sqlminer.model.settings import SideLengths
from sqlminer.model.sides import Names, SidePatterns, Sides, patterns

# A measure is named here, and has its formula in sql/query/measures.sql.
BASIC_MEASURES = ("support", "confidence", "lift", "coverage", "leverage", "conviction")
FURTHER_MEASURES = (
    *("certainty", "jaccard", "kulczynski", "cosine", "imbalance", "odds_ratio"),
    *("phi", "chi_squared", "fisher_p", "zhang", "added_value", "improvement"),
    *("confidence_low", "confidence_high", "lift_low", "lift_high"),
)
COSTLY_MEASURES = ("fisher_p", "improvement", "value", "distinct")
"""These take more than a rule's own counts."""
SORTS = ("count", *BASIC_MEASURES, *FURTHER_MEASURES)
COUNTS = ("n", "count", "lhs_count", "rhs_count")
NEW_MEASURES = ("new_count", "new_support", "new_confidence", "new_lift", "held")
NEW_COUNTS = ("new_n", "new_lhs_count", "new_rhs_count")
_TAKEN = {
    *(*SORTS, *COSTLY_MEASURES, *COUNTS),
    *("segment", "lhs", "rhs", "lhs_codes", "rhs_codes", "itemset_id", "place"),
}

_find, _show = Heading.FIND.flag, Heading.OUTPUT.flag


def _support(value: Number | None) -> Fraction | None:
    return None if value is None else proportion(value, "--min-support")


def _confidence(value: Number | None) -> Fraction | None:
    return None if value is None else proportion(value, "--min-confidence")


def _lift(value: Number | None) -> Fraction | None:
    return None if value is None else exact(value, "--min-lift")


def _alpha(value: Number) -> float:
    return float(proportion(value, "--alpha"))


def _measures(given: object) -> tuple[str, ...]:
    names = [name.strip() for some in texts(given) for name in some.split(",") if name.strip()]
    for name in names:
        one_of(name, ("all", *BASIC_MEASURES, *FURTHER_MEASURES), "--measures")
    return FURTHER_MEASURES if "all" in names else tuple(names)


class Formula(NamedTuple):
    name: str
    sql: str


def _formulas(given: object) -> tuple[Formula, ...]:
    """From texts NAME=EXPR, or a dict."""
    found: dict[str, Formula] = {}
    for each in given.items() if isinstance(given, Mapping) else several(given):
        name, sql = each if isinstance(each, tuple) else str(each).partition("=")[::2]
        name = str(name).strip()
        if not (re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,59}", name) and str(sql).strip()):
            raise UsageError(f"--measure takes NAME=EXPR, such as 'misses=lhs_count - count', not {each!r}.")
        if name.lower() in (*_TAKEN, *found):
            raise UsageError(f"There is a column {name!r} already. Give --measure another name.")
        found[name.lower()] = Formula(name, str(sql))
    return tuple(found.values())


@frozen(slots=False, kw_only=True)
class Question(Options):
    min_support: Fraction | None = field(
        default=None, converter=_support, metadata=_find("The least share of transactions: 0.01 or 1%.", "SHARE")
    )
    where: str | None = field(default=None, metadata=_find("A condition on the columns of the answer.", "SQL"))
    exclude: Names = field(default=(), converter=item_names, metadata=patterns("Nothing that has this item."))
    segment: object = field(
        default=None, metadata=Heading.RUN.flag("Only this value of the run's --by column.", "VALUE")
    )
    limit: int | None = field(
        default=None, metadata=_show("At most this many rows. Default: 20 in a table, otherwise all.", "N", least=0)
    )
    ascending: bool = field(default=False, metadata=_show("Sort the lowest first."))
    value: str | None = field(
        default=None, metadata=_show("Sum this over the items, in the transactions that have them all.", "EXPR")
    )
    distinct: str | None = field(
        default=None, metadata=_show("Count this column's values, such as customers, in those transactions.", "COL")
    )

    def check(self) -> None:
        super().check()
        for name in ("distinct", "across"):
            if not isinstance(getattr(self, name, None), str | None):
                raise UsageError(f"--{name} takes the name of one column.")

    def check_sort(self, sort: str, choices: Sequence[str]) -> None:
        for name, example in (("value", '"Quantity * UnitPrice"'), ("distinct", "CustomerID")):
            if sort == name and not getattr(self, name):
                raise UsageError(f"--sort {name} needs --{name}, such as --{name} {example}.")
        one_of(sort, (*choices, "value", "distinct"), "--sort")

    @property
    def from_rows(self) -> list[str]:
        """The columns that are worked out from the source's rows."""
        return [name for name in ("value", "distinct") if getattr(self, name)]


@frozen(slots=False, kw_only=True)
class Significance(Options):
    alpha: float = field(default=0.01, converter=_alpha, metadata=_find("The significance level. Default: 0.01.", "A"))
    adjust: str | None = field(default=None, metadata=_find("Adjust for multiple tests: bonferroni or bh.", "NAME"))

    def check(self) -> None:
        super().check()
        if self.adjust:
            one_of(self.adjust, ("bonferroni", "bh"), "--adjust")


@frozen(slots=False, kw_only=True)
class RuleQuestion(Significance, SideLengths, SidePatterns, Question):
    min_confidence: Fraction | None = field(
        default=None, converter=_confidence, metadata=_find("The least confidence. Default: the run's.", "SHARE")
    )
    min_lift: Fraction | None = field(default=None, converter=_lift, metadata=_find("The least lift.", "X"))
    across: str | None = field(
        default=None, metadata=_find("The sides have no category of this hierarchy column in common.", "COL")
    )
    one_per_itemset: bool = field(default=False, metadata=_find("Of the rules over the same items, keep the first."))
    non_redundant: bool = field(default=False, metadata=_find("Drop rules that a more general one equals or beats."))
    significant: bool = field(default=False, metadata=_find("Keep rules that pass Fisher's exact test."))
    max_rows: int | None = field(
        default=None, metadata=_find("The size limit on rules. Default: the run's.", "N", least=1)
    )
    measures: tuple[str, ...] = field(
        default=(),
        converter=_measures,
        metadata=_show("More measures: all, or names with commas.", "NAMES", repeats=True),
    )
    sort: str | None = field(default=None, metadata=_show("The measure to sort by. Default: lift.", "MEASURE"))
    measure: tuple[Formula, ...] = field(
        default=(),
        converter=_formulas,
        metadata=_show("A measure of your own, from n, the counts and the measures.", "NAME=EXPR", repeats=True),
    )

    def check(self) -> None:
        super().check()
        self.check_sort(self.sort or "lift", (*SORTS, *self.added, *(formula.name for formula in self.measure)))

    @property
    def added(self) -> tuple[str, ...]:
        """Columns that such an answer always has, after the basic measures."""
        return ()

    @property
    def tests_significance(self) -> bool:
        return self.significant or bool(self.adjust)

    @property
    def needs_more_than_counts(self) -> bool:
        """Whether it has a filter that a RuleSelection lacks."""
        return bool(self.where or self.non_redundant or self.tests_significance)


@frozen(slots=False, kw_only=True)
class RecountedQuestion(RuleQuestion):
    """About rules that have been counted in other rows too."""

    def check(self) -> None:
        super().check()
        for formula in self.measure:
            if formula.name.lower() in (*NEW_MEASURES, *NEW_COUNTS):
                raise UsageError(f"There is a column {formula.name!r} already. Give --measure another name.")

    @property
    def added(self) -> tuple[str, ...]:
        return NEW_MEASURES


@frozen(slots=False, kw_only=True)
class ItemsetQuestion(Question):
    closed: bool = field(default=False, metadata=_find("No superset has the same count."))
    maximal: bool = field(default=False, metadata=_find("No superset is frequent."))
    generators: bool = field(default=False, metadata=_find("No subset has the same count."))
    contains: Names = field(default=(), converter=item_names, metadata=patterns("The itemset has this item."))
    min_length: int | None = field(default=None, metadata=_find("At least this many items.", "K", least=1))
    max_length: int | None = field(default=None, metadata=_find("At most this many items.", "K", least=1))
    sort: str = field(
        default="count", metadata=_show("count (default), support, length, items, value or distinct.", "NAME")
    )

    def check(self) -> None:
        super().check()
        self.check_sort(self.sort, ("count", "support", "length", "items"))


@dataclass(frozen=True)
class RuleSelection:
    """The rules that pass a question's filters on counts and items, in the run's own ids. See sql/query/kept.sql."""

    confidence: Fraction
    min_support: Fraction | None = None
    min_lift: Fraction | None = None
    first: tuple[str, int] | None = None
    """Only so many of the rules that are highest by a basic measure, and their ties."""
    segment_id: int | None = None
    sides: Sides[Sequence[int]] = Sides()  # noqa: RUF009 (it is frozen)
    """Each set of items is their codes in all segments."""
    excluded: Sequence[int] = ()
    across: str | None = None
    chosen: Sequence[tuple[int, int, int, int]] | None = None
    """Only these rules, each as (itemset_id, lhs_id, rank, stands_for)."""
    lengths: SideLengths = SideLengths()  # noqa: RUF009 (it is frozen)
    longest: int = 2
    """The most items in a rule."""
    rhs_limit: int = 1
    """The most on its rhs."""
    rhs_depth: int = 0
    """How many items deep to grow the rhs from the itemsets, or 0 if the stored rules include them all."""
    recounted: str | None = None
    """A query for the counts of the rules' itemsets in other rows."""

    @property
    def longest_lhs(self) -> int:
        return max(1, min(self.longest - 1, self.lengths.max_lhs or self.longest))
