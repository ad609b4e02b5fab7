"""The rules that differ most between two segments or two runs."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.engines.spool import Spool
from sqlminer.items.identity import Items
from sqlminer.model.errors import SqlminerError
from sqlminer.model.questions import RuleQuestion, RuleSelection
from sqlminer.model.recounts import Comparison
from sqlminer.model.segment import Segment
from sqlminer.model.source import Source
from sqlminer.queries import targets
from sqlminer.queries.answer import Answer, Shortcut
from sqlminer.queries.conditions import check_where
from sqlminer.queries.counting import counter
from sqlminer.queries.ranges import cells_of, cut_differently
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun

_BRIEF = ("lhs", "rhs", "support_a", "support_b", "p", "confidence_a", "confidence_b", "change")
_OTHER_RANGES = (
    "The runs cut their numbers into other ranges, and rules with those are left out. "
    "Use `sqlminer validate`, or mine both tables as one, with --by."
)


class _Side(NamedTuple):
    name: str
    run: StoredRun
    segment: Segment
    items: Items
    """Those of the segment."""
    selection: RuleSelection
    uncounted: set[str]
    """The identities of items that the other side's rows cannot be asked for."""


class _Pair(NamedTuple):
    """As sql/compare/shared_items.sql takes it."""

    sides: tuple[_Side, _Side]
    looser: _Side
    matched: str
    same_type: bool
    labelled: bool


def compare(a: tuple[StoredRun, object], b: tuple[StoredRun, object], question: Comparison) -> Answer:
    """Each side is a run, and one of its segments if it has some."""
    _check_alike(a[0], b[0])
    runs, spool = _in_one_database(a[0], b[0]), Spool()
    ranges = cut_differently(*map(cells_of, runs))
    pair = _pair(_side("a", runs[0], a[1], question, ranges), _side("b", runs[1], b[1], question, ranges))
    engine, originals, notes = runs[0].engine, {runs[1]: b[0], runs[0]: a[0]}, [_OTHER_RANGES] * bool(ranges)

    @cache
    def rows_of(run: StoredRun) -> Source | None:
        try:
            return _rows(originals[run], run, spool)
        except SqlminerError as error:
            notes.append(f"{error} Until then, the figures of what is not frequent there are unknown.")
            return None

    with engine.mining():
        twins = engine.keep(engine.render("compare/twins", pair=pair), spool)
    # Past a --max-length, a rule may well be one of that run too.
    longest = min((run.cut_at for run in runs if run.cut_at), default=max(run.depth for run in runs))
    sets = {}
    for side, other in (pair.sides, pair.sides[::-1]):
        known = {"pair": pair, "side": side, "other": other, "twins": twins, "longest": longest}
        sets[side.name] = _sets(side, other, known, rows_of)

    def render(first: int | None = None, named: bool = True) -> str:
        return engine.render("compare/rules", pair=pair, sets=sets, question=question, first=first, named=named)

    gaps = sorted(["support_gap", "confidence_gap"], key=lambda gap: gap != question.sort)
    order = [*["p ASC NULLS LAST"] * (question.sort == "p"), *(f"abs({gap}) DESC NULLS LAST" for gap in gaps)]
    order += ["lhs ASC", "rhs ASC"]
    answer = Answer(engine, render(), order, "rules", lambda: runs[0].source_files("") | runs[1].source_files(""))
    answer.notes, answer.brief = notes, _BRIEF
    if "confidence" in question.sort + question.test:
        answer.brief = ("lhs", "rhs", "confidence_a", "confidence_b", "p", *_BRIEF)
    check_where(runs[0], answer.query, question.where, ("lhs", "rhs"))
    is_narrowed = question.where or question.new or question.fading or question.significant or question.adjust
    answer.why_empty = lambda: (
        "No rule of A or B passes those filters." if is_narrowed else "A and B have no rules to compare."
    )
    if not (question.where or question.significant or question.adjust or question.sort == "p"):
        answer.shortcut = Shortcut(render, render(named=False))
    return answer


def _check_alike(a: StoredRun, b: StoredRun) -> None:
    for run in (a, b):
        run.refuse_if_next("compare")
    if (a.record.details.source.roll_up or "").lower() != (b.record.details.source.roll_up or "").lower():
        raise SqlminerError(
            f"Runs {a.record.name!r} and {b.record.name!r} differ in --roll-up, so they have no items in "
            "common. Mine both with the same one."
        )
    if a.settings.sides != b.settings.sides:
        raise targets.refusal(
            a if a.targeted else b, "all the rules of the other run", "Mine both with the same flags."
        )


def _in_one_database(a: StoredRun, b: StoredRun) -> tuple[StoredRun, StoredRun]:
    for one, other in ((a, b), (b, a)):
        if other.engine is one.engine or other.engine.is_at(one.engine):
            return a.through(one.engine), b.through(one.engine)
    local = MemoryEngine()
    return a.copied_to(local, "a"), b.copied_to(local, "b")


def _side(name: str, run: StoredRun, segment: object, question: Comparison, ranges: set[str]) -> _Side:
    if run.segmented and segment is None:
        raise SqlminerError(f"Run {run.record.name!r} has segments. Compare two of them, or say which with --segment.")
    found = run.find_segment(segment) or run.segments[0]
    tables = {name: run.tables[name] for name in ("spellings",) if name in run.tables}
    tables["items"] = f"({run.render('query/segment_items', segment_id=found.id)})"
    selection = select(run, RuleQuestion(min_confidence=question.min_confidence, segment=segment))
    return _Side(name, run, found, Items(run.engine, tables, run.items.ignores), selection, run.excluded | ranges)


def _pair(a: _Side, b: _Side) -> _Pair:
    # Where one run merged what the other kept apart, its items are the ones that both can be matched to.
    looser, other = sorted((a, b), key=lambda side: -len(side.items.ignores))
    known = looser.items._replace(ignores={*looser.items.ignores, *other.items.ignores})
    column = a.run.item_column
    # Values of one type say themselves whether they are equal. Text may have two collations.
    same_type = column == b.run.item_column and (column.kind != "text" or bool(column.foreign))
    matched = known.matched(other.items.sql, Column("identity", "VARCHAR"))
    return _Pair((a, b), looser, matched, same_type, a.run.labelled or b.run.labelled)


def _rows(original: StoredRun, run: StoredRun, spool: Spool) -> Source:
    """The rows of the `original`, where `run` is, which may be a copy of it."""
    with original.reading():
        source = original.unchanged_source()
        if run.tables == original.tables:
            return source
        rows = original.engine.export(original.render("query/source_rows", source=source, value=None), spool.folder())
    return Source(rows, [f"tid_{place}" for place, _ in enumerate(source.tid, 1)], "item", source.by and "segment")


def _sets(side: _Side, other: _Side, known: dict[str, object], rows_of: Callable[[StoredRun], Source | None]) -> str:
    """What this side's rules need of the other. If the other did not store a count, its rows are counted."""
    run, recounted, depth = side.run, None, side.selection.longest
    missing = run.render("compare/missing", **known)
    source = rows_of(other.run) if run.ask("query/ordered", query=missing, order=None, limit=1) else None
    with counter(run) as counting:
        if source:
            counting.give("recount/given", wanted=missing, depth=depth)
            recounted = counting.in_own_rows(
                other.run, source, run.render("compare/codes", **known), depth, other.segment
            )
        return counting.keep(run.render("compare/sets", recounted=recounted, **known))
