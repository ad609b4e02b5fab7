"""Side tables that say what items are: a hierarchy of categories, and labels for codes."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlminer import inputs
from sqlminer.engines.base import Column, Engine
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.errors import SqlminerError, UsageError
from sqlminer.mining.source import Source
from sqlminer.settings import Settings
from sqlminer.workspace import Workspace, workspace


class SideTables:
    def __init__(self, work: Workspace, origin: Engine, settings: Settings, encoding: str | None) -> None:
        """A side table is a file, or a table of `origin`, the database that the source is in."""
        self.work, self.origin, self.settings, self.encoding = work, origin, settings, encoding
        self._item_headers: dict[str, str] = {}

    def exists(self, name: str) -> bool:
        try:
            return Path(name).is_file() or bool(inputs.find_table(self.origin, name))
        except SqlminerError:
            return False

    def add_hierarchy(self, source: Source, hierarchy: str) -> Source:
        with self._read(hierarchy, "--hierarchy") as (query, columns):
            names = [column.name for column in columns]
            roll_up = self.settings.roll_up and inputs.find_column(columns, self.settings.roll_up, "--roll-up")
            lineage = self.work.build(
                "lineage", "names/lineage", query=query, columns=names, roll_up=roll_up, exclude=self.settings.exclude
            )
            if not roll_up:
                self.work.build("ancestors", "names/ancestors", query=query, columns=names)
        if not self.work.ask("names/any_in_lineage", source=source, roll_up=roll_up):
            raise SqlminerError(
                f"No item of the source is in {names[0]!r}, the first column of --hierarchy {hierarchy}."
            )
        return replace(source, lineage=lineage, roll_up=roll_up)

    def name_items(self, source: Source, label_column: str | None) -> None:
        """Label the counted items, and check the side tables against them."""
        labels = self.settings.labels
        if label_column:
            self.work.build("items", "names/labels", query=source.sql, code=source.item, label=label_column)
        elif labels:
            with self._read(labels, "--labels") as (query, (code, label, *_)):
                self.work.build("items", "names/labels", query=query, code=code.name, label=label.name)
            if not self.work.ask("names/any_labelled"):
                raise SqlminerError(
                    f"No item of the source is in {code.name!r}, the first column of --labels {labels}."
                )
        for side, header in self._item_headers.items():
            if any(in_source == header for _, in_source in self._find([header])):
                raise SqlminerError(f"{side} starts with the item {header!r}. Add a row that names its columns.")
        exclude = self.settings.exclude
        for shown, in_source in self._find(exclude) if source.lineage and labels and exclude else ():
            if in_source not in exclude:
                raise UsageError(f"With --hierarchy, --exclude takes a code. For {shown!r}, give {in_source!r}.")

    def _find(self, names: Sequence[str]) -> list[tuple[Any, ...]]:
        return self.work.ask("query/find_items", names=names)

    @contextmanager
    def _read(self, name: str, flag: str) -> Iterator[tuple[str, list[Column]]]:
        if not self.exists(name):
            raise SqlminerError(f"{flag} {name} is neither a file nor a table.")
        with self._file(name) if Path(name).is_file() else self._table(name) as query:
            columns = self.work.engine.columns(query)
            if len(columns) < 2:
                raise SqlminerError(f"{flag} {name} needs two columns or more, the item first.")
            first = columns[0].name
            if Path(name).is_file():
                self._item_headers[f"{flag} {name}"] = first
            if self.settings.ignore_case:
                relation = self.work.render("load/subquery", query=query)
                query = self.work.render("load/long", relation=relation, columns=columns, folded=first, where=None)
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
