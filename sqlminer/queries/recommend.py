"""What to suggest for one basket, or for each of many."""

import weakref
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve

from sqlminer import inputs
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.transactions import Transactions, narrowed
from sqlminer.model.arguments import one_of, whole
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.questions import RuleQuestion
from sqlminer.model.reading import Reading
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.queries import emptiness, targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.baskets import ascending, tid_columns
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun

_TOP_PER_BASKET = 5
_COLUMNS = ("segment", "rank", "item", "lhs", "count", "support", "confidence", "lift", "code", "lhs_codes")


class Recommender:
    def __init__(self, run: StoredRun, question: RuleQuestion, sort: str, top: int | None) -> None:
        whole(top=top)
        sort = one_of(sort, ("confidence", "lift", "support"), "--sort")
        self.run, self.question, self.top = run, evolve(question, max_rhs=1, sort=sort), top

    def for_basket(self, names: Sequence[str]) -> Answer:
        run = self.run
        known = run.identify(names)
        unknown = [run.no_such_item(name) for name in names if name not in known]
        if not known:
            raise SqlminerError(unknown[0])
        sql = run.render("names/literal_table", columns=["tid", "item"], rows=[(1, item) for item in known.values()])
        answer = self._suggest(Source(sql, ["tid"], "item"), [], self.top, names)
        answer.notes += [f"{sentence} The suggestions are for the rest of the basket." for sentence in unknown]
        return answer

    def for_table(self, table: object, reading: Reading) -> Answer:
        """`table` is a table of the run's database, a file or a frame; or None, if `reading` has a query."""
        mined = self.run.source
        usual = Reading(tid=tuple(mined.tid), item=mined.item, by=self.run.by)
        reading = evolve(reading, usual=usual, keep_returns=self.run.settings.keep_returns)
        if table is None or (isinstance(table, str | PathLike) and not inputs.matching_files(table)):
            found = inputs.from_database(self.run.engine, evolve(reading, table=None if table is None else str(table)))
            return self._for_each(found)
        if not isinstance(self.run.engine, DuckDBEngine):
            raise UsageError("A run in a warehouse scores the tables there. Load the baskets into one.")
        folder = TemporaryDirectory(prefix="sqlminer-")
        try:
            answer = self._for_each(_copy(table, reading, Path(folder.name)), inputs.files_of(table))
        except BaseException:
            folder.cleanup()
            raise
        # An answer is a query, so the rows must stay for as long as it does.
        weakref.finalize(answer, folder.cleanup)
        return answer

    def _for_each(self, found: Transactions, files: SourceFiles | None = None) -> Answer:
        engine = self.run.engine
        sql = inputs.returns_sql(engine, found.sql, found.quantity, returns=False) if found.quantity else found.sql
        columns = {column.name: column for column in engine.columns(sql)}
        source = Source(
            self.run.items.matched(sql, columns[found.item]),
            found.tid,
            "sqlminer_item",
            found.by,
            text_tid=[name for name in found.tid if columns[name].kind == "text"],
            skip_rows_without_tid=True,
        )
        answer = self._suggest(source, tid_columns(source, _COLUMNS), self.top or _TOP_PER_BASKET, (), files)
        if not self.run.items.any_in(sql, columns[found.item]):
            answer.why_empty = None
            answer.notes.append(
                f"Run {self.run.record.name!r} knows no item of these baskets. Check how they are read."
            )
        return answer

    def _suggest(
        self,
        source: Source,
        tid_names: list[str],
        top: int | None,
        names: Sequence[str],
        files: SourceFiles | None = None,
    ) -> Answer:
        """The items of `source` are identities. `names` are those of a single basket, as they were typed."""
        run = self.run
        source = evolve(source, lineage=run.source.lineage)

        def ask(question: RuleQuestion) -> Answer:
            query = run.render(
                "query/recommend",
                selection=select(run, question),
                source=source,
                identified=run.items.sql,
                tid_names=tid_names,
                sort=question.sort,
                top=top,
            )
            return run.answer(query, [*ascending(run, tid_names), "rank ASC"], "suggestions", files)

        answer = ask(self.question)
        answer.notes += targets.notes(run, "suggestions")
        answer.why_empty = lambda: emptiness.of_suggestions(run, self.question, lambda other: ask(other).query, names)
        return answer


def _copy(data: object, reading: Reading, folder: Path) -> Transactions:
    """Read a file or a frame as `mine` would, into `folder`, since the run's database may be read-only."""
    with closing(MemoryEngine()) as local:
        found = inputs.load(Workspace(local, "main"), data, reading)
        return replace(found, sql=local.export(narrowed(local, found), folder))
