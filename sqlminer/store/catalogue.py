"""The runs stored in one schema: finding and naming them.

A run is tables named by a random token, a row in `runs` that points to them, and views under the run's name.
Each carries a comment that says it is sqlminer's, and nothing without one is ever replaced or dropped.
"""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from sqlminer.engines.base import Engine, Relation
from sqlminer.model.errors import SqlminerError, UsageError, did_you_mean
from sqlminer.model.record import Record
from sqlminer.model.source_files import SourceFiles
from sqlminer.store import stored_format
from sqlminer.store.views import LONGEST_SUFFIX, is_view_of

CATALOGUE_MARK = "sqlminer catalogue"


class Mark(NamedTuple):
    store: str
    """Empty for a working table."""
    made: int


def mark_of(relation: Relation) -> Mark | None:
    match = re.fullmatch(r"sqlminer (?:run ([0-9a-f]{8})|work) (\d+)", relation.comment or "")
    return Mark(match[1] or "", int(match[2])) if match else None


class Catalogue:
    def __init__(self, engine: Engine, schema: str) -> None:
        engine.dialect.check_new_name(engine.dialect.schema_parts(schema)[-1])
        self.engine, self.schema = engine, schema
        engine.home = schema

    @cached_property
    def qualified_schema(self) -> str:
        return self.engine.qualify(self.schema)

    def qualified(self, name: str) -> str:
        return f"{self.qualified_schema}.{self.engine.dialect.identifier(name)}"

    def rows(self, relations: list[Relation] | None = None) -> list[dict[str, Any]]:
        """The catalogue's rows, the latest first."""
        relations = self.engine.relations(self.schema) if relations is None else relations
        runs = next((relation for relation in relations if relation.name.lower() == "runs"), None)
        if runs is None:
            return []
        if runs.comment != CATALOGUE_MARK:
            raise SqlminerError(f"{self.schema}.runs is not sqlminer's catalogue. Give another --schema.")
        self.engine.refresh(self.qualified("runs"))
        columns = ["run", "store", "source", "settings", "details", "format_version", "time"]
        columns += ["transactions", "itemsets", "rules"]
        rows = self.engine.ask("query/all", table=self.qualified("runs"), columns=columns, order="time DESC, run")
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def require_runs(self) -> list[dict[str, Any]]:
        rows = self.rows()
        if not rows:
            raise SqlminerError(
                f"There are no runs in schema {self.schema!r} of {self.engine.location}. "
                "Make one with `sqlminer mine`, or give --schema."
            )
        return rows

    def find(self, name: str | None, note: Callable[[str], object] | None = None) -> Record:
        """With no name it is the latest run, and `note` is told so if there was a choice."""
        rows = self.require_runs()
        if note and name is None and len(rows) > 1:
            note(f"Note: This is run {rows[0]['run']}, the latest of {len(rows):,}. --run chooses another.")
        row = rows[0] if name is None else named(rows, name)
        if row is None:
            names = [row["run"] for row in rows]
            raise SqlminerError(
                f"There is no run {name!r}. The runs are: {', '.join(names)}.{did_you_mean(str(name), names)}"
            )
        return stored_format.from_row(row)

    def source_files(self, query: str) -> SourceFiles:
        """The files that any run here was read from, and those that `query` may read."""
        runs = [record.details for record in map(stored_format.readable, self.rows()) if record]
        queries = "\n".join([query, *(run.source.sql for run in runs)])
        stored = SourceFiles.of([file for run in runs for file in run.files], any(run.unknown_files for run in runs))
        return stored | SourceFiles.of(*self.engine.files_read_by(queries))

    def choose_name(self, wanted: str | None, default: str, identity: str | None) -> str:
        """`wanted`; or else `default`, numbered past the runs of other sources and other people's relations."""
        relations = self.engine.relations(self.schema)
        rows = self.rows(relations)
        for number in count(1):
            name = wanted if wanted is not None else f"{default}_{number}" if number > 1 else default
            self.check_name(name)
            row = named(rows, name)
            foreign = [each.name for each in relations if is_view_of(name, each.name) and not mark_of(each)]
            if wanted is not None and foreign:
                raise SqlminerError(
                    f"{self.schema}.{foreign[0]} is not sqlminer's to replace. Give another --run or --schema."
                )
            if wanted is not None and row:
                stored_format.from_row(row)
                self.require_own(name, relations)
            if wanted is not None or not (
                foreign or _is_others(name, relations) or (row and not _same_source(row, identity))
            ):
                break
        return name

    def require_own(self, name: str, relations: list[Relation]) -> None:
        if _is_others(name, relations):
            raise SqlminerError(
                f"Run {name!r} belongs to another role, and only that one can replace or drop it. "
                "For a run of your own, give another --run."
            )

    def check_name(self, name: str) -> None:
        if not name:
            raise UsageError("--run cannot be empty.")
        try:
            self.engine.dialect.check_new_name(name + LONGEST_SUFFIX)
        except UsageError as error:
            raise UsageError(f"{error} Give the run another name with --run.") from error


def named(rows: list[dict[str, Any]], name: str) -> dict[str, Any] | None:
    return next((row for row in rows if row["run"].lower() == name.lower()), None)


def _is_others(run: str, relations: list[Relation]) -> bool:
    return any(each.is_others and is_view_of(run, each.name) for each in relations)


def _same_source(row: dict[str, Any], identity: str | None) -> bool:
    record = stored_format.readable(row)
    return record is not None and identity is not None and record.details.identity == identity
