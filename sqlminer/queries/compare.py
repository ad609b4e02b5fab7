"""The rules that differ most between two segments or two runs."""

from fractions import Fraction
from typing import NamedTuple

from sqlminer.arguments import one_of
from sqlminer.errors import SqlminerError
from sqlminer.queries.itemsets import ItemsetFilter, itemsets_sql
from sqlminer.queries.rules import RuleFilter, rules
from sqlminer.queries.stored import StoredRun
from sqlminer.result import Result
from sqlminer.segments import Segment


class _Side(NamedTuple):
    name: str
    tables: dict[str, str]
    segment: Segment
    itemsets: str
    rules: str


def compare(
    a: tuple[StoredRun, object],
    b: tuple[StoredRun, object],
    min_confidence: Fraction | None,
    sort: str,
    limit: int | None,
) -> Result:
    """Each side is a run, and one of its segments if it has some."""
    gaps = ["support_gap", "confidence_gap"]
    gaps.insert(0, gaps.pop(gaps.index(one_of(sort, gaps, "--sort"))))
    runs = a[0], b[0]
    types = {
        run.engine.columns(run.render("query/all", table=run.tables["items"], columns=["item"]))[0] for run in runs
    }
    query = a[0].render(
        "query/compare",
        sides=[_side("a", *a, min_confidence), _side("b", *b, min_confidence)],
        same_type=len(types) == 1,
        excluded=[name for run in runs for name in _excluded(run)],
        # Past a --max-length, a missing itemset may well be frequent.
        longest=min((run.cut_at for run in runs if run.cut_at), default=max(run.depth for run in runs)),
    )
    order = [*(f"abs({gap}) DESC NULLS LAST" for gap in gaps), "lhs ASC", "rhs ASC"]
    return Result(a[0].engine, query, order, limit, "rules", a[0])


def _side(name: str, run: StoredRun, segment: object, min_confidence: Fraction | None) -> _Side:
    if run.segmented and segment is None:
        raise SqlminerError(f"Run {run.record.name!r} has segments. Compare two of them, or say which with --segment.")
    found = run.find_segment(segment) or run.segments[0]
    ask = RuleFilter(min_confidence=min_confidence, segment=segment)
    itemsets = itemsets_sql(run.engine, run.tables, run.record, ItemsetFilter(), segment_id=found.id)
    return _Side(name, run.tables, found, itemsets, rules(run, ask, None, None, None, None).query)


def _excluded(run: StoredRun) -> list[str]:
    """The shown names of the items that a run did not count."""
    exclude = run.settings.exclude
    return [shown for shown, _ in run.ask("query/find_items", names=exclude)] if exclude else []
