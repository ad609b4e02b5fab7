"""A stored run and the questions that it answers. Keyword arguments mirror the flags of the commands."""

from collections.abc import Callable
from functools import cached_property, wraps
from html import escape
from os import PathLike
from typing import BinaryIO, Concatenate, ParamSpec, Self, TypeVar

from attrs import evolve

from sqlminer.engines import is_address
from sqlminer.model.arguments import item_names, several, texts
from sqlminer.model.errors import SqlminerError, UsageError, did_you_mean, import_extra
from sqlminer.model.options import method_of, method_with
from sqlminer.model.questions import ItemsetQuestion, RuleQuestion
from sqlminer.model.reading import Reading, ReadingOptions
from sqlminer.model.record import Record, Replaced
from sqlminer.model.recounts import Avoidance, Comparison, Evaluation, Recommendation, Reporting, Validation
from sqlminer.model.segment import Segment
from sqlminer.model.text import printable
from sqlminer.output import summary
from sqlminer.output.result import Result
from sqlminer.queries import (
    baskets,
    compare,
    findings,
    itemsets,
    other_rows,
    recommend,
    rules,
    statements,
    substitutes,
    validate,
    why,
)
from sqlminer.queries.answer import Answer
from sqlminer.queries.stored import StoredRun
from sqlminer.store.catalogue import Catalogue

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def _question(
    method: Callable[Concatenate["Run", _Arguments], _Answer],
) -> Callable[Concatenate["Run", _Arguments], _Answer]:
    """Keeps the database open across the look-ups that a question makes."""

    @wraps(method)
    def ask(run: "Run", /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Answer:
        with run.stored.reading():
            return method(run, *arguments, **options)

    return ask


class Run:
    """Made by `sqlminer.mine` and `sqlminer.open`. Where an argument takes an item, it also takes several."""

    def __init__(self, catalogue: Catalogue, record: Record, replaced: Replaced | None = None) -> None:
        self._catalogue = catalogue
        self.stored = StoredRun(catalogue.engine, record, catalogue.qualified, catalogue.source_files)
        self.replaced = replaced
        """The time and size of the run that `mine` has just replaced with this one, if any."""
        self.name, self.schema, self.settings = record.name, catalogue.schema, record.settings
        self.location = catalogue.engine.location

    @property
    def segments(self) -> list[Segment]:
        """The values of --by, with their sizes and minimum counts."""
        return [each for each in self.stored.segments if each.transactions] if self.stored.segmented else []

    @property
    def transactions(self) -> int:
        return sum(segment.transactions for segment in self.stored.segments)

    @property
    def min_count(self) -> int | None:
        """The count that is frequent; with segments, the lowest."""
        return min((segment.min_count for segment in self.stored.segments if segment.min_count), default=None)

    @cached_property
    def notes(self) -> list[str]:
        """What is worth knowing about how the source was read and what came of it."""
        with self.stored.reading():
            return summary.notes(self.stored)

    @_question
    def summary(self) -> str:
        return summary.describe(self.stored, self.replaced)

    def _result(self, answer: Answer, limit: int | None) -> Result:
        return Result(answer, limit, self.stored)

    @_question
    @method_of(RuleQuestion)
    def rules(self, question: RuleQuestion) -> Result:
        """Rules at any confidence, from the stored itemsets."""
        return self._result(rules.rules(self.stored, question), question.limit)

    @_question
    def top_rules(self, limit: int | None = None, *, segment: object = None, exclude: object = None) -> Result:
        """The strongest findings, a rule for each, as `mine` prints them: by default ten, or one for each segment."""
        question = RuleQuestion(limit=limit, segment=segment, exclude=exclude)
        return self._result(findings.top_rules(self.stored, question), limit)

    @_question
    @method_of(ItemsetQuestion)
    def itemsets(self, question: ItemsetQuestion) -> Result:
        """The frequent itemsets."""
        return self._result(itemsets.itemsets(self.stored, question), question.limit)

    def levels(self, *, limit: int | None = None) -> Result:
        """A row a level: joined, pruned, candidates, frequent, seconds."""
        return self._result(itemsets.levels(self.stored), limit)

    @_question
    def level(self, k: int, *, candidates: bool = False, pruned: bool = False, limit: int | None = None) -> Result:
        """The frequent itemsets of k items; or all that the join step gave, or those that were pruned."""
        return self._result(itemsets.level(self.stored, k, candidates, pruned), limit)

    @_question
    def sql(self, *, level: int | None = None, explore: bool = False) -> str:
        """The statements that the run executed; or read-only join and prune queries over its levels."""
        return (statements.explore if explore else statements.executed)(self.stored, level)

    @_question
    def why(self, *items: object, segment: object = None, limit: int | None = None) -> Result:
        """Why an itemset is or is not in the run: a row for each segment."""
        return self._result(why.why(self.stored, _flat(items), segment), limit)

    @_question
    def baskets(self, *items: object, segment: object = None, limit: int | None = None) -> Result:
        """The transactions that hold the items."""
        return self._result(baskets.baskets(self.stored, _flat(items), segment), limit)

    @method_with(Recommendation)
    def recommend(self, request: Recommendation, *items: object) -> Result:
        """What goes with a basket, or with each basket in a table, file or frame, and the rule behind it."""
        basket = _flat(items)
        if bool(basket) == (request.table is not None or request.query is not None):
            raise UsageError("Give either the items of one basket, or --table NAME or --query SQL for many.")
        with self.stored.reading():
            rows = other_rows.one_basket(self.stored, basket) if basket else self._read(request.table, request.reading)
            answer = recommend.recommend(rows, request, basket)
        if request.into is not None:
            answer.summary = recommend.write(self.stored, answer, request.limit, request.into, rows.files)
        return self._result(answer, request.limit)

    @_question
    @method_with(Validation)
    def validate(self, request: Validation, source: object = None) -> Result:
        """The rules, with their figures in other rows too: any source of `mine`, or a table of this database."""
        rows = self._rows_to_validate_on(source, request)
        answer = validate.validate(rows, request.question)
        if self.settings.where and not (request.where or request.query):
            answer.notes.append(
                "The run's own --where was not applied to the new rows. To choose among them, give one."
            )
        return Result(answer, request.limit, rows.run)

    def _read(self, source: object, reading: Reading) -> other_rows.OtherRows:
        # Imported here, so that the other questions do not wait for the readers.
        from sqlminer.queries.other_sources import read

        return read(self.stored, source, reading)

    def _rows_to_validate_on(self, source: object, options: ReadingOptions) -> other_rows.OtherRows:
        reading = evolve(options.only(Reading), next=options.next or self.settings.next)
        return self._read(source, reading)

    @_question
    @method_with(Evaluation)
    def evaluate(self, request: Evaluation, source: object = None) -> Result:
        """How often `recommend` gives an item that is hidden from a basket of the source, beside best-sellers."""
        self.stored.refuse_if_next("evaluate")
        rows = self._read(source, request.only(Reading))
        return self._result(recommend.evaluate(rows, request), None)

    @_question
    @method_with(Avoidance)
    def substitutes(self, question: Avoidance, *items: object) -> Result:
        """Pairs of frequent items that meet less often than chance would have it; or those with one of these."""
        return self._result(substitutes.substitutes(self.stored, _flat(items), question), question.limit)

    @_question
    @method_with(Comparison)
    def compare(self, question: Comparison, a: object, b: object = None) -> Result:
        """The rules that differ most between two segments of this run, or two runs: `Run`s, or names in its schema.

        Given one run, this one is compared with it."""
        a, b = (self, a) if b is None else (a, b)
        segment, segments = question.segment, [each.name or "" for each in self.segments]
        if segment is None and not any(isinstance(side, Run) or texts([side])[0] not in segments for side in (a, b)):
            return self._result(compare.compare((self.stored, a), (self.stored, b), question), question.limit)

        def run_of(side: object) -> StoredRun:
            if isinstance(side, Run):
                return side.stored
            if is_address(side):
                raise UsageError("A and B are names of runs or segments in one database, and not addresses.")
            [name], runs = texts([side]), [row["run"] for row in self._catalogue.rows()]
            if name not in segments and name.lower() not in map(str.lower, runs):
                raise SqlminerError(
                    f"{name!r} is neither a run nor a segment of run {self.name!r}."
                    + did_you_mean(name, segments + runs)
                )
            return Run(self._catalogue, self._catalogue.find(name)).stored

        return self._result(compare.compare((run_of(a), segment), (run_of(b), segment), question), question.limit)

    @_question
    @method_with(Reporting)
    def report(self, request: Reporting, path: str | PathLike[str] | BinaryIO) -> None:
        """Write one self-contained HTML page, to a file or a binary stream. `validate` is a source of other rows."""
        page = import_extra("sqlminer.output.report.page", "report")
        page.check(path)
        rows = None if request.validate is None else self._rows_to_validate_on(request.validate, request)
        page.write(self.stored, path, request, rows)

    def close(self) -> None:
        self.stored.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"Note: {printable(note)}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _flat(items: tuple[object, ...]) -> tuple[str, ...]:
    return item_names(name for item in items for name in several(item))
