"""Makes a run visible whole, in place of one with its name, and removes what no run needs any more."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from sqlminer.engines.base import Relation
from sqlminer.model.errors import SqlminerError
from sqlminer.model.record import Record, Replaced
from sqlminer.store import stored_format
from sqlminer.store.catalogue import CATALOGUE_MARK, Catalogue, Mark, mark_of, named
from sqlminer.store.views import is_view_of, view_queries

LOG = "_runs_log"
LEAST_PATIENCE_SECONDS = 60


def publisher(catalogue: Catalogue) -> "Publisher":
    dialect = catalogue.engine.dialect
    return (InTransaction if dialect.transactional else InStages if dialect.deletes_rows else InLog)(catalogue)


class Publisher(ABC):
    """Its caller is inside `engine.publishing()`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.engine = catalogue, catalogue.engine
        self.macros, self.literal = self.engine.dialect.macros, self.engine.dialect.literal

    def publish(self, record: Record, queries: Mapping[str, str], seconds_spent: float) -> Replaced | None:
        """It waits for readers as long as the run took, since giving up wastes that."""
        self.create_catalogue()
        old = named(self.catalogue.rows(), record.name)
        self._store(record, queries, old)
        self._tidy(old["store"] if old else None, lambda: self.show(record, replace=True), seconds_spent)
        return Replaced(old["time"], old["transactions"], old["itemsets"], old["rules"]) if old else None

    def _store(self, record: Record, queries: Mapping[str, str], old: dict[str, Any] | None) -> None:
        tables = {table: self.catalogue.qualified(record.table_name(table)) for table in queries}
        self.make_tables(record, {tables[table]: query for table, query in queries.items()})
        if earlier := old and stored_format.readable(old):
            olds = earlier.tables(self.catalogue.qualified).tables
            self.engine.run(self.macros.copy_grants([(olds[name], tables[name]) for name in olds if name in tables]))
        self.enter(
            record, self.catalogue.qualified, old["run"] if old else None, datetime.now(UTC).replace(tzinfo=None)
        )

    def drop(self, name: str) -> None:
        record = self.catalogue.find(name)
        self.catalogue.require_own(record.name, self.engine.relations(self.catalogue.schema))
        self._forget(record.name)
        self._tidy(dropped=record.store)

    def create_catalogue(self) -> None:
        self.engine.create_schema(self.catalogue.schema)
        if not any(relation.name.lower() == "runs" for relation in self.engine.relations(self.catalogue.schema)):
            self._create_catalogue(self.catalogue.qualified("runs"), self.literal(CATALOGUE_MARK))

    def _create_catalogue(self, runs: str, mark: str) -> None:
        statement = self.engine.render("store/catalogue", runs=runs, mark=mark, is_log=False)
        self.engine.run(statement, self.macros.mark_if_new(runs, mark))

    def make_tables(self, record: Record, queries: Mapping[str, str]) -> None:
        """`queries` has each table's name in SQL."""
        mark = self._mark(record)
        for table, query in queries.items():
            create = self.macros.create("TABLE", table, query, mark)
            self.engine.run(create, self.macros.mark("TABLE", table, mark), self.macros.analyze(table))

    def enter(self, record: Record, qualify: Callable[[str], str], old_name: str | None, at: datetime | None) -> None:
        """Point the catalogue to a run, whose tables `qualify` finds."""
        layout = record.tables(qualify)
        row = self.engine.render(
            "store/run",
            run=record,
            settings=stored_format.to_json(record.settings),
            details=stored_format.to_json(record.details),
            tables=layout.tables,
            targeted=layout.targeted,
            time=at,
            format_version=stored_format.FORMAT_VERSION,
        )
        if old_name and not self._overwrites(old_name, record):
            self._forget(old_name)
        self._record(record.name, row)

    def views(self, record: Record) -> dict[str, str]:
        return view_queries(self.engine, record, partial(self.engine.qualify_in_view, self.catalogue.schema))

    def show(self, record: Record, replace: bool) -> None:
        mark, views = self._mark(record), self.views(record)
        for name, query in views.items():
            view = self.catalogue.qualified(name)
            create = (
                self.macros.replace_view(view, query, mark)
                if replace
                else self.macros.create("VIEW", view, query, mark)
            )
            self.engine.run(create, self.macros.mark("VIEW", view, mark))
        # A view that is replaced keeps its owner, who must be able to read its tables. This one is always replaced.
        names, levels = [*views, *map(record.table_name, record.details.tables)], f"{record.name}_levels"
        self.engine.run(
            self.macros.hand_over(list(map(self.catalogue.qualified, names)), self.catalogue.qualified(levels))
        )

    def _mark(self, record: Record) -> str:
        return self.literal(f"sqlminer run {record.store} {int(time.time())}")

    @abstractmethod
    def _overwrites(self, old_name: str, record: Record) -> bool:
        """Whether writing the record's row takes the old one away."""

    @abstractmethod
    def _is_abandoned(self, mark: Mark) -> bool:
        """Whether a relation that no run points to can go."""

    def _tidy(self, dropped: str | None, show: Callable[[], None] | None = None, seconds_spent: float = 0) -> None:
        """Drop the relations of `dropped`, and those that were abandoned. `show` first takes over some of the views."""
        relations, rows = self._look()
        names = [name for _, name in self._dead(relations, rows, dropped)]
        self.engine.run(self.macros.wait_for_readers(names, max(LEAST_PATIENCE_SECONDS, round(seconds_spent))))
        if show:
            show()
            relations, rows = self._look()
        if all(map(stored_format.readable, rows)):
            relations = self._mend(rows, relations)
        self.engine.run(*(self.macros.drop(*each) for each in self._dead(relations, rows, dropped)))

    def _look(self) -> tuple[list[Relation], list[dict[str, Any]]]:
        relations = self.engine.relations(self.catalogue.schema)
        return relations, self.catalogue.rows(relations)

    def _dead(
        self, relations: list[Relation], rows: list[dict[str, Any]], dropped: str | None
    ) -> list[tuple[str, str]]:
        """The kind and the name of each, views first."""
        live, understood = {row["store"] for row in rows}, all(map(stored_format.readable, rows))
        return [
            (relation.kind, self.catalogue.qualified(relation.name))
            for relation in sorted(relations, key=lambda relation: relation.kind != "VIEW")
            if (mark := mark_of(relation)) and not relation.is_others and mark.store not in live
            if mark.store == dropped or (understood and self._is_abandoned(mark))
        ]

    def _mend(self, rows: list[dict[str, Any]], relations: list[Relation]) -> list[Relation]:
        """Finish what a dead process left half done, and give the relations as they are then."""
        return relations

    def _record(self, name: str, row: str) -> None:
        runs = self.catalogue.qualified("runs")
        self.engine.record_run(runs, name, row)
        self.engine.run(self.macros.share_catalogue(runs))

    def _forget(self, name: str) -> None:
        runs = self.catalogue.qualified("runs")
        self.engine.run(self.macros.allow_deletes(runs))
        self.engine.forget_run(runs, name)


class InTransaction(Publisher):
    """A failure undoes everything, and no one else is publishing meanwhile."""

    def _overwrites(self, old_name: str, record: Record) -> bool:
        return False

    def _is_abandoned(self, mark: Mark) -> bool:
        return True


class InStages(Publisher):
    """With no transactions, one write switches the catalogue, and the views follow. Others may be publishing too."""

    _ABANDONED_AFTER_SECONDS = 24 * 3600

    def _overwrites(self, old_name: str, record: Record) -> bool:
        return old_name == record.name

    def _is_abandoned(self, mark: Mark) -> bool:
        return mark.made < time.time() - self._ABANDONED_AFTER_SECONDS

    def _store(self, record: Record, queries: Mapping[str, str], old: dict[str, Any] | None) -> None:
        try:
            super()._store(record, queries, old)
        except BaseException:
            with suppress(SqlminerError):
                self._tidy(dropped=record.store)
            raise

    def _mend(self, rows: list[dict[str, Any]], relations: list[Relation]) -> list[Relation]:
        marks = {relation.name.lower(): mark_of(relation) for relation in relations}
        mended = False
        for record in map(stored_format.from_row, rows):
            last_view = marks.get(f"{record.name}_candidates_{record.details.depth}".lower())
            names_are_free = all(mark for name, mark in marks.items() if is_view_of(record.name, name))
            if names_are_free and (last_view is None or last_view.store != record.store):
                self.show(record, replace=True)
                mended = True
        return self.engine.relations(self.catalogue.schema) if mended else relations


class InLog(InStages):
    """Where no row can be replaced, the catalogue is a view of the last entry that each run has in a log."""

    def _create_catalogue(self, runs: str, mark: str) -> None:
        log = self.catalogue.qualified(LOG)
        self.engine.ask("store/catalogue", runs=log, mark=mark, is_log=True)
        self.engine.run(self.macros.replace_view(runs, self.engine.render("store/latest_entries", log=log), mark))

    def _overwrites(self, old_name: str, record: Record) -> bool:
        return True

    def _look(self) -> tuple[list[Relation], list[dict[str, Any]]]:
        # First, so that a run which is entered meanwhile does not seem to have been replaced.
        self._entered = set(self.engine.ask("query/all", table=self.catalogue.qualified(LOG), columns=["store"]))
        return super()._look()

    def _is_abandoned(self, mark: Mark) -> bool:
        """A run that was ever entered, such as one that a script replaced, is not still being written."""
        return super()._is_abandoned(mark) or (mark.store,) in self._entered

    def _record(self, name: str, row: str | None) -> None:
        self.engine.ask("store/log_entry", log=self.catalogue.qualified(LOG), name=name, row=row)

    def _forget(self, name: str) -> None:
        self._record(name, None)
