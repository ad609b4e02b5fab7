"""What to suggest for one basket, or for each of many."""

import weakref
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from glob import glob
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlminer import inputs
from sqlminer.arguments import one_of, texts, whole
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.errors import SqlminerError, UsageError
from sqlminer.inputs import Reading, Transactions
from sqlminer.mining.source import Source, narrowed
from sqlminer.queries.baskets import ascending, tid_columns
from sqlminer.queries.rules import RuleFilter, kept_context
from sqlminer.queries.stored import StoredRun
from sqlminer.result import Result
from sqlminer.workspace import Workspace

_TOP_PER_BASKET = 5
_COLUMNS = ("segment", "rank", "item", "lhs", "count", "support", "confidence", "lift")


class Recommender:
    def __init__(self, run: StoredRun, ask: RuleFilter, sort: str, top: int | None, limit: int | None) -> None:
        whole(top=top)
        self.run, self.ask, self.top, self.limit = run, replace(ask, max_rhs=1), top, limit
        self.sort = one_of(sort, ("confidence", "lift", "support"), "--sort")

    def for_basket(self, items: object) -> Result:
        run = self.run
        names, lineage = texts(items), run.source.lineage
        if run.source.roll_up:
            # Such a run knows only categories, and a basket may name those or their items.
            lines = run.ask("query/all", table=lineage, columns=["item", "mined_as"])
            names = (
                *(category for item, category in lines if item in names),
                *(set(names) - {item for item, _ in lines}),
            )
            lineage = None
        rows = [(1, item.in_source) for item in run.find_items(names)]
        sql = run.render("names/literal_table", columns=["tid", "item"], rows=rows)
        return self._suggest(Source(sql, ["tid"], "item", lineage=lineage), [], self.top)

    def for_table(self, table: object, reading: Reading) -> Result:
        """`table` is a table of the run's database, a file or a frame; or None, if `reading` has a query."""
        is_path = isinstance(table, str | PathLike)
        files = [Path(file) for file in glob(str(table)) or [str(table)] if Path(file).is_file()] if is_path else []  # noqa: PTH207
        if table is None or (is_path and not files):
            in_database = replace(reading, table=str(table) if is_path else None)
            return self._for_each(self._read(in_database, lambda how: inputs.from_database(self.run.engine, how)))
        if not isinstance(self.run.engine, DuckDBEngine):
            raise UsageError("A run in a warehouse scores the tables there. Load the baskets into one.")
        folder = TemporaryDirectory(prefix="sqlminer-")
        try:
            result = self._for_each(self._read(reading, lambda how: _copy(table, how, Path(folder.name))))
        except BaseException:
            folder.cleanup()
            raise
        # A result is a query, so the rows must stay for as long as it does.
        weakref.finalize(result, folder.cleanup)
        result.files += files
        return result

    def _read(self, reading: Reading, read: Callable[[Reading], Transactions]) -> Transactions:
        """Columns that are not named are the run's own, where the table has them."""
        mined = self.run.source
        reading = replace(reading, ignore_case=self.run.settings.ignore_case)
        as_mined = replace(reading, tid=reading.tid or texts(mined.tid), item=reading.item or mined.item)
        for guess in dict.fromkeys(replace(each, by=by) for by in (mined.by, None) for each in (as_mined, reading)):
            if guess != reading:
                with suppress(SqlminerError):
                    return read(guess)
        return read(reading)

    def _for_each(self, found: Transactions) -> Result:
        mined = self.run.source
        source = Source(
            found.sql,
            found.tid,
            found.item,
            found.by,
            skip_rows_without_tid=True,
            lineage=mined.lineage,
            roll_up=mined.roll_up,
        )
        return self._suggest(source, tid_columns(source, _COLUMNS), self.top or _TOP_PER_BASKET)

    def _suggest(self, source: Source, tid_names: list[str], top: int | None) -> Result:
        run = self.run
        query = run.render(
            "query/recommend",
            **kept_context(run, self.ask),
            source=source,
            rows=source.rows(run.engine),
            tid_names=tid_names,
            sort=self.sort,
            top=top,
        )
        return run.result(query, [*ascending(run, tid_names), "rank ASC"], self.limit, "suggestions")


def _copy(data: object, reading: Reading, folder: Path) -> Transactions:
    """Read a file or a frame as `mine` would, into `folder`, since the run's database may be read-only."""
    with closing(MemoryEngine()) as local, inputs.from_data(Workspace(local, "main"), data, reading) as found:
        return replace(found, sql=local.export(narrowed(local, found), folder))
