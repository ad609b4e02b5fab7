"""The rules that differ most between two segments or two runs."""

from typing import NamedTuple

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.inputs.identity import Items
from sqlminer.model.arguments import one_of
from sqlminer.model.errors import SqlminerError
from sqlminer.model.questions import RuleQuestion
from sqlminer.model.segment import Segment
from sqlminer.queries import targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun


class _Side(NamedTuple):
    name: str
    run: StoredRun
    segment: Segment
    items: Items
    """Those of the segment."""
    rules: str


def compare(a: tuple[StoredRun, object], b: tuple[StoredRun, object], question: RuleQuestion, sort: str) -> Answer:
    """Each side is a run, and one of its segments if it has some."""
    gaps = ["support_gap", "confidence_gap"]
    gaps.insert(0, gaps.pop(gaps.index(one_of(sort, gaps, "--sort"))))
    runs = _in_one_database(a[0], b[0])
    if len({(run.items.roll_up or "").lower() for run in runs}) > 1:
        raise SqlminerError(
            f"Runs {runs[0].record.name!r} and {runs[1].record.name!r} differ in --roll-up, so they have no items in "
            "common. Mine both with the same one."
        )
    if runs[0].settings.sides != runs[1].settings.sides:
        targeted = next(run for run in runs if run.targeted)
        raise targets.refusal(targeted, "all the rules of the other run", "Mine both with the same flags.")
    sides = [_side("a", runs[0], a[1], question), _side("b", runs[1], b[1], question)]
    # Where one run merged what the other kept apart, its items are the ones that both can be matched to.
    looser, other = sorted(sides, key=lambda side: -len(side.items.ignores))
    known = looser.items._replace(ignores={*looser.items.ignores, *other.items.ignores})
    column = runs[0].item_column
    query = runs[0].engine.render(
        "query/compare",
        sides=sides,
        looser=looser,
        # Values of one type say themselves whether they are equal. Text may have two collations.
        same_type=column == runs[1].item_column and (column.kind != "text" or bool(column.foreign)),
        matched=known.matched(other.items.sql, Column("identity", "VARCHAR")),
        labelled=any(run.labelled for run in runs),
        # Past a --max-length, a missing itemset may well be frequent.
        longest=min((run.cut_at for run in runs if run.cut_at), default=max(run.depth for run in runs)),
    )
    order = [*(f"abs({gap}) DESC NULLS LAST" for gap in gaps), "lhs ASC", "rhs ASC"]
    return Answer(runs[0].engine, query, order, "rules", lambda: runs[0].source_files("") | runs[1].source_files(""))


def _in_one_database(a: StoredRun, b: StoredRun) -> tuple[StoredRun, StoredRun]:
    if a.engine is b.engine:
        return a, b
    local = MemoryEngine()
    return a.copied_to(local, "a"), b.copied_to(local, "b")


def _side(name: str, run: StoredRun, segment: object, question: RuleQuestion) -> _Side:
    if run.segmented and segment is None:
        raise SqlminerError(f"Run {run.record.name!r} has segments. Compare two of them, or say which with --segment.")
    found = run.find_segment(segment) or run.segments[0]
    tables = {name: run.tables[name] for name in ("spellings",) if name in run.tables}
    tables["items"] = f"({run.render('query/segment_items', segment_id=found.id)})"
    items = Items(run.engine, tables, run.items.ignores)
    rules = run.render("query/kept_ids", selection=select(run, evolve(question, segment=segment)))
    return _Side(name, run, found, items, rules)
