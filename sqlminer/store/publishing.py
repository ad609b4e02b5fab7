"""Makes a run visible whole, in place of one with its name, and removes what no run needs any more."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from sqlminer.engines.base import Relation
from sqlminer.model.errors import SqlminerError
from sqlminer.model.record import Record, Replaced
from sqlminer.store import stored_format
from sqlminer.store.catalogue import CATALOGUE_MARK, Catalogue, Mark, mark_of, named
from sqlminer.store.views import is_view_of, view_queries


def publisher(catalogue: Catalogue) -> "Publisher":
    return (InTransaction if catalogue.engine.dialect.transactional else InStages)(catalogue)


class Publisher(ABC):
    """Its caller is inside `engine.publishing()`."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.engine = catalogue, catalogue.engine
        self.macros, self.literal = self.engine.dialect.macros, self.engine.dialect.literal

    def publish(self, record: Record, queries: Mapping[str, str]) -> Replaced | None:
        self.create_catalogue()
        old = named(self.catalogue.rows(), record.name)
        self.store(record, queries, old["run"] if old else None, datetime.now(UTC).replace(tzinfo=None))
        self.show(record, replace=True)
        self._tidy(dropped=old["store"] if old else None)
        return Replaced(old["time"], old["transactions"], old["itemsets"], old["rules"]) if old else None

    def drop(self, name: str) -> None:
        record = self.catalogue.find(name)
        self._forget(record.name)
        self._tidy(dropped=record.store)

    def create_catalogue(self) -> None:
        catalogue = self.catalogue
        if not self.engine.has_schema(catalogue.schema):
            self.engine.run(self.macros.create_schema(catalogue.qualified_schema))
        if not any(relation.name.lower() == "runs" for relation in self.engine.relations(catalogue.schema)):
            runs, mark = catalogue.qualified("runs"), self.literal(CATALOGUE_MARK)
            self.engine.run(
                self.engine.render("store/catalogue", runs=runs, mark=mark), self.macros.mark("TABLE", runs, mark)
            )

    def store(self, record: Record, queries: Mapping[str, str], old_name: str | None, at: datetime | None) -> None:
        """Make a run's tables, and then point the catalogue to them."""
        for table, query in queries.items():
            self._create("TABLE", record.table_name(table), query, record)
            self.engine.run(self.macros.analyze(self.catalogue.qualified(record.table_name(table))))
        layout = record.tables(self.catalogue.qualified)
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
        self.engine.run(self.macros.record_run(self.catalogue.qualified("runs"), row))

    def show(self, record: Record, replace: bool) -> None:
        for name, query in view_queries(self.engine, self.catalogue.schema, record).items():
            self._create("VIEW", name, query, record, replace)

    @abstractmethod
    def _overwrites(self, old_name: str, record: Record) -> bool:
        """Whether writing the record's row takes the old one away."""

    @abstractmethod
    def _is_abandoned(self, mark: Mark) -> bool:
        """Whether a relation that no run points to can go."""

    def _tidy(self, dropped: str | None) -> None:
        """Drop the relations of `dropped`, and those that were abandoned."""
        relations = self.engine.relations(self.catalogue.schema)
        rows = self.catalogue.rows(relations)
        live, understood = {row["store"] for row in rows}, all(map(stored_format.readable, rows))
        dead = [
            relation
            for relation in (self._mend(rows, relations) if understood else relations)
            if (mark := mark_of(relation))
            and mark.store not in live
            and (mark.store == dropped or (understood and self._is_abandoned(mark)))
        ]
        for relation in sorted(dead, key=lambda relation: relation.kind != "VIEW"):
            self.engine.run(self.macros.drop(relation.kind, self.catalogue.qualified(relation.name)))

    def _mend(self, rows: list[dict[str, Any]], relations: list[Relation]) -> list[Relation]:
        """Finish what a dead process left half done, and give the relations as they are then."""
        return relations

    def _forget(self, name: str) -> None:
        self.engine.run(self.macros.forget_run(self.catalogue.qualified("runs"), self.literal(name)))

    def _create(self, kind: str, name: str, query: str, record: Record, replace: bool = False) -> None:
        relation = self.catalogue.qualified(name)
        mark = self.literal(f"sqlminer run {record.store} {int(time.time())}")
        statement = self.macros.create(kind, relation, query, mark, replace)
        if replace:
            self.engine.replace_view(relation, statement)
        else:
            self.engine.run(statement)
        self.engine.run(self.macros.mark(kind, relation, mark))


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

    def store(self, record: Record, queries: Mapping[str, str], old_name: str | None, at: datetime | None) -> None:
        try:
            super().store(record, queries, old_name, at)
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
