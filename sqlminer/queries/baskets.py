"""The transactions behind an itemset."""

from collections.abc import Sequence

from sqlminer.model.errors import UsageError
from sqlminer.model.source import Source
from sqlminer.queries.answer import Answer
from sqlminer.queries.stored import StoredRun

_COLUMNS = ("segment", "items", "item_codes")


def baskets(run: StoredRun, items: object, segment: object) -> Answer:
    run.refuse_if_next("baskets")
    wanted, only = run.find_items(items), run.find_segment(segment)
    if not wanted:
        raise UsageError("Name one item or more.")
    source = run.unchanged_source()
    tid_names = tid_columns(source, _COLUMNS)
    query = run.render(
        "query/baskets",
        source=source,
        items=run.items.sql,
        wanted=[item.identity for item in wanted],
        segment_id=only and only.id,
        tid_names=tid_names,
    )
    return run.answer(query, ascending(run, tid_names), "transactions")


def tid_columns(source: Source, taken: Sequence[str]) -> list[str]:
    return [f"tid_{name}" if name.lower() in taken else name for name in source.tid]


def ascending(run: StoredRun, names: Sequence[str]) -> list[str]:
    return [f"{run.engine.dialect.identifier(name)} ASC" for name in names]
