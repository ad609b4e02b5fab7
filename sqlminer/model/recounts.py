"""What can be asked of a run that takes a count which it did not store."""

from fractions import Fraction

from attrs import evolve, field, fields, frozen

from sqlminer.model.arguments import one_of
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options, like
from sqlminer.model.questions import RecountedQuestion, RuleQuestion, Significance
from sqlminer.model.reading import Columns, FileFormat, Reading, ReadingOptions
from sqlminer.model.sides import Names

_find, _show = Heading.FIND.flag, Heading.OUTPUT.flag
_RULES, _COLUMNS = fields(RuleQuestion), fields(Columns)


@frozen(slots=False, kw_only=True)
class _OtherRows(ReadingOptions):
    by: str | None = field(
        default=None, metadata=Heading.READ.flag("The segment of each row. Default: the run's --by.", "COL|EXPR")
    )
    keep_returns: bool = field(
        default=False,
        metadata=Heading.READ.flag("Count lines with a quantity of zero or less too. Default: as the run."),
    )
    bins: int | None = field(
        default=None, metadata=Heading.FORMAT.flag("Has no effect, since the ranges are the run's.", "N", least=2)
    )


@frozen(slots=False, kw_only=True)
class Validation(_OtherRows, RecountedQuestion):
    having: str | None = field(default=None, metadata=_find("A condition on the columns of the answer.", "SQL"))

    @property
    def question(self) -> RecountedQuestion:
        return evolve(self.only(RecountedQuestion), where=self.having)


@frozen(slots=False, kw_only=True)
class Reporting(_OtherRows):
    validate: object = field(
        default=None,
        metadata=Heading.READ.flag("Show how the rules held in these rows. The reading flags apply to them.", "SOURCE"),
    )
    min_confidence: Fraction | None = like(_RULES.min_confidence)
    exclude: Names = like(_RULES.exclude)
    segment: object = like(_RULES.segment)

    def check(self) -> None:
        super().check()
        given = [each.name for each in fields(_OtherRows) if getattr(self, each.name) != each.default]
        if given and self.validate is None:
            raise UsageError(
                f"--{given[0].replace('_', '-')} says how to read the rows of --validate SOURCE. "
                "Give that too, or leave it out."
            )

    @property
    def question(self) -> RuleQuestion:
        return evolve(self.only(RuleQuestion), where=None)


@frozen(slots=False, kw_only=True)
class Suggesting(Options):
    top: int | None = field(
        default=None, metadata=_find("Suggestions for each basket. Default: 5, or all for one basket.", "N", least=1)
    )
    fill: bool = field(default=False, metadata=_find("Top the suggestions up with popular items."))
    sort: str = field(default="confidence", metadata=_find("Rank by confidence (default), lift or support.", "NAME"))
    min_confidence: Fraction | None = like(_RULES.min_confidence)
    min_lift: Fraction | None = like(_RULES.min_lift)
    exclude: Names = like(_RULES.exclude)
    segment: object = like(_RULES.segment)

    def check(self) -> None:
        super().check()
        one_of(self.sort, ("confidence", "lift", "support"), "--sort")

    @property
    def question(self) -> RuleQuestion:
        # A rule with several rhs items is never more confident than one with any of them alone.
        return evolve(self.only(RuleQuestion), max_rhs=1)


@frozen(slots=False, kw_only=True)
class Recommendation(Suggesting, FileFormat):
    table: object = field(default=None, metadata=Heading.READ.flag("A table or a file of baskets.", "TABLE|FILE"))
    query: str | None = like(_COLUMNS.query)
    tid: tuple[str, ...] = like(_COLUMNS.tid)
    item: str | None = like(_COLUMNS.item)
    into: str | None = field(
        default=None, metadata=_show("Write the suggestions as this table of the database, replacing it.", "TABLE")
    )
    limit: int | None = like(_RULES.limit)

    def check(self) -> None:
        super().check()
        if self.table is not None and self.query is not None:
            raise UsageError("Give --table or --query, not both.")

    @property
    def reading(self) -> Reading:
        return evolve(self, table=None).only(Reading)


@frozen(slots=False, kw_only=True)
class Evaluation(Suggesting, _OtherRows):
    pass


@frozen(slots=False, kw_only=True)
class Comparison(Significance):
    min_confidence: Fraction | None = like(_RULES.min_confidence)
    new: bool = field(default=False, metadata=_find("Only the rules of B that are not rules of A."))
    fading: bool = field(default=False, metadata=_find("Only the rules of A that are not rules of B."))
    significant: bool = field(default=False, metadata=_find("Only the rules whose p is within --alpha."))
    test: str = field(default="support", metadata=_find("What p is about: support (default) or confidence.", "NAME"))
    where: str | None = like(_RULES.where)
    sort: str = field(default="support_gap", metadata=_show("support_gap (default), confidence_gap or p.", "NAME"))
    segment: object = like(_RULES.segment)
    limit: int | None = like(_RULES.limit)

    def check(self) -> None:
        super().check()
        one_of(self.sort, ("support_gap", "confidence_gap", "p"), "--sort")
        one_of(self.test, ("support", "confidence"), "--test")


@frozen(slots=False, kw_only=True)
class Avoidance(Significance):
    exclude: Names = like(_RULES.exclude)
    segment: object = like(_RULES.segment)
    max_rows: int | None = field(
        default=None, metadata=_find("The size limit on pairs to count. Default: the run's.", "N", least=1)
    )
    limit: int | None = like(_RULES.limit)

    def check(self) -> None:
        super().check()
        if not self.alpha:
            raise UsageError("--alpha must be above 0.")
