"""Questions that go back to transactions: those behind an itemset, and what to suggest for new ones."""

from collections.abc import Sequence
from dataclasses import replace

from sqlminer import inputs
from sqlminer.arguments import one_of, texts, whole
from sqlminer.errors import UsageError
from sqlminer.inputs.reading import Reading
from sqlminer.mining.source import Source
from sqlminer.queries.rules import RuleFilter, kept_context
from sqlminer.queries.stored import Item, StoredRun
from sqlminer.result import Result

_TOP_PER_BASKET = 5


def holders_sql(run: StoredRun, items: Sequence[Item], segment_id: int | None, count_only: bool) -> str:
    source = run.unchanged_source()
    return run.render(
        "query/baskets",
        source=source,
        rows=source.rows(run.engine),
        wanted=[item.in_source for item in items],
        segment_id=segment_id,
        count_only=count_only,
        tid_names=_tid_names(source, taken=("segment", "items")),
    )


def baskets(run: StoredRun, items: object, segment: object, limit: int | None) -> Result:
    wanted, only = run.find_items(items), run.find_segment(segment)
    if not wanted:
        raise UsageError("Name one item or more.")
    query = holders_sql(run, wanted, only and only.id, count_only=False)
    return run.result(query, _ascending(run, _tid_names(run.source, ("segment", "items"))), limit, "transactions")


def recommend(
    run: StoredRun,
    basket: object,
    reading: Reading,
    ask: RuleFilter,
    sort: str,
    top: int | None,
    limit: int | None,
) -> Result:
    whole(top=top)
    one_of(sort, ("confidence", "lift", "support"), "--sort")
    if bool(texts(basket)) == bool(reading.table or reading.query):
        raise UsageError("Give either the items of one basket, or --table NAME or --query SQL for many.")
    if texts(basket):
        rows = [(1, item.in_source) for item in run.find_items(basket)]
        source = Source(run.render("names/literal_table", columns=["tid", "item"], rows=rows), ["tid"], "item")
        tid_names = []
    else:
        source, top = _table_of_baskets(run, reading), top or _TOP_PER_BASKET
        tid_names = _tid_names(source, ("segment", "rank", "item", "lhs", "count", "support", "confidence", "lift"))
    # A rolled-up run knows only categories, which a single basket names itself.
    if "lineage" in run.tables and (tid_names or not run.source.roll_up):
        source = replace(source, lineage=run.tables["lineage"], roll_up=run.source.roll_up)
    query = run.render(
        "query/recommend",
        **kept_context(run, replace(ask, max_rhs=1)),
        source=source,
        rows=source.rows(run.engine),
        tid_names=tid_names,
        sort=sort,
        top=top,
    )
    return run.result(query, [*_ascending(run, tid_names), "rank ASC"], limit, "suggestions")


def _table_of_baskets(run: StoredRun, reading: Reading) -> Source:
    """Columns that are not named are the run's own, where the table has them."""
    mined = run.source
    query = reading.query or run.render("query/all", table=inputs.find_table(run.engine, str(reading.table)))
    present = {column.name.lower() for column in run.engine.columns(query)}

    def if_present(*names: str | None) -> tuple[str, ...]:
        return texts(names) if all(name and name.lower() in present for name in names) else ()

    reading = replace(
        reading,
        tid=reading.tid or if_present(*mined.tid),
        item=reading.item or next(iter(if_present(mined.item)), None),
        by=next(iter(if_present(mined.by)), None),
    )
    found = inputs.from_database(run.engine, reading)
    return Source(found.sql, found.tid, found.item, found.by, skip_rows_without_tid=True)


def _tid_names(source: Source, taken: Sequence[str]) -> list[str]:
    return [f"tid_{name}" if name.lower() in taken else name for name in source.tid]


def _ascending(run: StoredRun, names: Sequence[str]) -> list[str]:
    return [f"{run.engine.dialect.identifier(name)} ASC" for name in names]
