"""Side tables that say what items are: a hierarchy of categories, and labels for codes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from sqlminer import inputs
from sqlminer.engines.base import Column, Engine
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.errors import SqlminerError
from sqlminer.mining.source import Source
from sqlminer.workspace import Workspace, workspace


class SideTables:
    def __init__(self, work: Workspace, origin: Engine, encoding: str | None) -> None:
        """A side table is a file, or a table of `origin`, the database that the source is in."""
        self.work, self.origin, self.encoding = work, origin, encoding

    def exists(self, name: str) -> bool:
        try:
            return Path(name).is_file() or bool(inputs.find_table(self.origin, name))
        except SqlminerError:
            return False

    def add_hierarchy(self, source: Source, hierarchy: str, roll_up: str | None) -> Source:
        with self._read(hierarchy, "--hierarchy") as (query, columns):
            names = [column.name for column in columns]
            roll_up = roll_up and inputs.find_column(columns, roll_up, "--roll-up")
            lineage = self.work.build("lineage", "names/lineage", query=query, columns=names, roll_up=roll_up)
            if not roll_up:
                self.work.build("ancestors", "names/ancestors", query=query, columns=names)
        if not self.work.ask("names/any_in_lineage", source=source):
            raise SqlminerError(
                f"No item of the source is in {names[0]!r}, the first column of --hierarchy {hierarchy}."
            )
        return replace(source, lineage=lineage, roll_up=roll_up)

    def label_items(self, labels: str) -> None:
        with self._read(labels, "--labels") as (query, (code, label, *_)):
            self.work.build("items", "names/labels", query=query, code=code.name, label=label.name)

    @contextmanager
    def _read(self, name: str, flag: str) -> Iterator[tuple[str, list[Column]]]:
        if not self.exists(name):
            raise SqlminerError(f"{flag} {name} is neither a file nor a table.")
        with self._file(name) if Path(name).is_file() else self._table(name) as query:
            columns = self.work.engine.columns(query)
            if len(columns) < 2:
                raise SqlminerError(f"{flag} {name} needs two columns or more, the item first.")
            yield query, columns

    @contextmanager
    def _table(self, name: str) -> Iterator[str]:
        query = self.origin.render("query/all", table=inputs.find_table(self.origin, name))
        if self.origin is self.work.engine:
            yield query
        else:
            with self.work.engine.scratch() as folder:
                yield self.origin.export(query, folder)

    @contextmanager
    def _file(self, path: str) -> Iterator[str]:
        if isinstance(self.work.engine, DuckDBEngine):
            with inputs.lookup_table(self.work, path, self.encoding) as query:
                yield query
            return
        with (
            closing(MemoryEngine()) as local,
            workspace(local, self.work.schema) as work,
            inputs.lookup_table(work, path, self.encoding) as query,
        ):
            columns, rows = [column.name for column in local.columns(query)], local.rows(query)
        yield self.work.render("names/literal_table", columns=columns, rows=rows)
