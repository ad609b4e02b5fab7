"""The relations that a run shows to any SQL client."""

import re
from collections.abc import Callable

from sqlminer.engines.base import Engine
from sqlminer.model.questions import BASIC_MEASURES, ItemsetQuestion, RuleQuestion, RuleSelection
from sqlminer.model.record import Record, RunTables

LONGEST_SUFFIX = "_candidates_99"


def is_view_of(run: str, name: str) -> bool:
    pattern = re.escape(run) + r"_(itemsets|rules|levels|transactions|level_\d+|candidates_\d+)"
    return re.fullmatch(pattern, name, re.IGNORECASE) is not None


def view_names(run: str, depth: int) -> list[str]:
    levels = [f"{kind}_{k}" for k in range(1, depth + 1) for kind in ("level", "candidates")]
    return [f"{run}_{suffix}" for suffix in ("itemsets", "rules", "levels", "transactions", *levels)]


def in_levels(engine: Engine, run: RunTables) -> RunTables:
    """The run as its itemsets are shown. Unlike a rule, an itemset has no sides to tell two orders apart."""
    marked = {"items": f"({engine.render('store/marked_items', run=run)})"} if run.next else {}
    return run._replace(tables={**run.tables, **marked})


def view_queries(engine: Engine, record: Record, qualify: Callable[[str], str]) -> dict[str, str]:
    run = record.tables(qualify)
    levels = in_levels(engine, run)
    views = {
        "itemsets": engine.render(
            "query/itemsets",
            run=levels,
            question=ItemsetQuestion(),
            sets=(),
            excluded=(),
            segment_id=None,
            source=None,
            first=None,
        )
    }
    if "rules" in run.tables:
        views["rules"] = engine.render(
            "query/rules",
            run=run,
            selection=RuleSelection(record.settings.min_confidence),
            question=RuleQuestion(),
            measures=BASIC_MEASURES,
            shown=BASIC_MEASURES,
            source=None,
            order=(),
        )
    for table in ("levels", "transactions"):
        if table in run.tables:
            views[table] = engine.render("query/all", table=run.tables[table])
    for k in range(1, run.depth + 1):
        views[f"level_{k}"] = engine.render("query/level", run=levels, k=k)
        views[f"candidates_{k}"] = engine.render("query/candidates", run=levels, k=k, prune=True)
    return {f"{record.name}_{suffix}": query for suffix, query in views.items()}
