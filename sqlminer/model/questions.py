"""What a stored run can be asked. What is left out is as in the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from attrs import field, frozen

from sqlminer.model.arguments import Number, exact, item_names, one_of, proportion, texts
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options
from sqlminer.model.settings import SideLengths

# A measure is named here, and has its formula in sql/query/measures.sql.
BASIC_MEASURES = ("support", "confidence", "lift", "coverage", "leverage", "conviction")
FURTHER_MEASURES = (
    *("certainty", "jaccard", "kulczynski", "cosine", "imbalance", "odds_ratio"),
    *("phi", "chi_squared", "fisher_p", "zhang", "added_value", "improvement"),
)
COSTLY_MEASURES = ("fisher_p", "improvement", "value")
"""These take more than a rule's own counts."""
SORTS = ("count", *BASIC_MEASURES, *FURTHER_MEASURES)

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


@frozen(slots=False, kw_only=True)
class Question(Options):
    min_support: Fraction | None = field(
        default=None, converter=_support, metadata=_find("The least share of transactions: 0.01 or 1%.", "SHARE")
    )
    where: str | None = field(default=None, metadata=_find("A condition on the columns of the answer.", "SQL"))
    segment: object = field(
        default=None, metadata=Heading.RUN.flag("Only this value of the run's --by column.", "VALUE")
    )
    limit: int | None = field(
        default=None, metadata=_show("At most this many rows. Default: 20 in a table, otherwise all.", "N", least=0)
    )


@frozen(slots=False, kw_only=True)
class RuleQuestion(SideLengths, Question):
    min_confidence: Fraction | None = field(
        default=None, converter=_confidence, metadata=_find("The least confidence. Default: the run's.", "SHARE")
    )
    min_lift: Fraction | None = field(default=None, converter=_lift, metadata=_find("The least lift.", "X"))
    lhs: tuple[str, ...] = field(
        default=(),
        converter=item_names,
        metadata=_find("The left side contains this item. Repeatable.", "ITEM", repeats=True),
    )
    rhs: tuple[str, ...] = field(
        default=(),
        converter=item_names,
        metadata=_find("The right side contains this item. Repeatable.", "ITEM", repeats=True),
    )
    non_redundant: bool = field(default=False, metadata=_find("Drop rules that a more general one equals or beats."))
    significant: bool = field(default=False, metadata=_find("Keep rules that pass Fisher's exact test."))
    alpha: float = field(default=0.01, converter=_alpha, metadata=_find("The significance level. Default: 0.01.", "A"))
    adjust: str | None = field(default=None, metadata=_find("Adjust for multiple tests: bonferroni or bh.", "NAME"))
    max_rows: int | None = field(
        default=None, metadata=_find("The size limit on rules. Default: the run's.", "N", least=1)
    )
    measures: tuple[str, ...] = field(
        default=(),
        converter=_measures,
        metadata=_show("More measures: all, or names with commas.", "NAMES", repeats=True),
    )
    sort: str | None = field(default=None, metadata=_show("The measure to sort by. Default: lift.", "MEASURE"))
    value: str | None = field(default=None, metadata=_show("Sum this over a rule's items in its transactions.", "EXPR"))

    def check(self) -> None:
        super().check()
        if self.adjust:
            one_of(self.adjust, ("bonferroni", "bh"), "--adjust")
        if self.sort == "value" and not self.value:
            raise UsageError('--sort value needs --value, such as --value "Quantity * UnitPrice".')
        one_of(self.sort or "lift", (*SORTS, "value"), "--sort")

    @property
    def tests_significance(self) -> bool:
        return self.significant or bool(self.adjust)


@frozen(slots=False, kw_only=True)
class ItemsetQuestion(Question):
    closed: bool = field(default=False, metadata=_find("No superset has the same count."))
    maximal: bool = field(default=False, metadata=_find("No superset is frequent."))
    generators: bool = field(default=False, metadata=_find("No subset has the same count."))
    contains: tuple[str, ...] = field(
        default=(),
        converter=item_names,
        metadata=_find("The itemset contains this item. Repeatable.", "ITEM", repeats=True),
    )
    min_length: int | None = field(default=None, metadata=_find("At least this many items.", "K", least=1))
    max_length: int | None = field(default=None, metadata=_find("At most this many items.", "K", least=1))
    sort: str = field(default="count", metadata=_show("count (default), support, length or items.", "NAME"))


@dataclass(frozen=True)
class RuleSelection:
    """The rules that pass a question's filters on counts and items, in the run's own ids. See sql/query/kept.sql."""

    confidence: Fraction
    min_support: Fraction | None = None
    min_lift: Fraction | None = None
    first: tuple[str, int] | None = None
    """Only so many of the rules that are highest by a basic measure, and their ties."""
    segment_id: int | None = None
    lhs: Sequence[Sequence[int]] = ()
    """The items that the side must contain, each as its codes in all segments."""
    rhs: Sequence[Sequence[int]] = ()
    lengths: SideLengths = SideLengths()  # noqa: RUF009 (it is frozen)
    longest: int = 2
    """The most items in a rule."""
    rhs_depth: int = 0
    """How many items deep to grow the rhs from the itemsets, or 0 if the stored rules include them all."""

    @property
    def longest_lhs(self) -> int:
        return max(1, min(self.longest - 1, self.lengths.max_lhs or self.longest))
