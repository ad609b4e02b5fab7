"""Side tables that say what items are: a hierarchy of categories, and labels for codes."""

from contextlib import closing
from pathlib import Path

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.driver import Driver
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.names import LABEL, called, find_column, listed, plain
from sqlminer.items.hierarchy import Hierarchy
from sqlminer.items.identity import Items
from sqlminer.model.arguments import texts
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.reading import Reading
from sqlminer.model.settings import InMemory, Settings
from sqlminer.model.sides import Names, Sides
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.sources.data import files_of, load_lookup
from sqlminer.sources.database import find_table
from sqlminer.sources.fetching import DriverTable, header_of, relation_of
from sqlminer.sources.origin import Origin


class SideTables:
    def __init__(self, work: Workspace, origin: Origin, settings: Settings, reading: Reading) -> None:
        """A side table is in memory, a file, or a table of the database that the source is in."""
        self.work, self.origin, self.settings, self.reading = work, origin.database or work.engine, settings, reading
        self._driver = origin.data if isinstance(origin.data, Driver) else None
        self._item_headers: dict[str, str] = {}
        self._code_column = ""
        self.files = SourceFiles()
        self.notes: list[str] = []
        labels = settings.labels
        self.label_column = labels if isinstance(labels, str) and not self._exists(labels) else None
        """The source's own column of labels."""
        if self.label_column and settings.label_column:
            raise UsageError(f"--labels {labels} is neither a file nor a table, so --label-column does not apply.")

    def prepare(self, source: Source, label_column: str | None) -> Source:
        """Read the side tables, and give the source as it is mined. A column of labels may have been inferred."""
        if label_column and not self.settings.labels:
            self.settings, self.label_column = evolve(self.settings, labels=label_column), label_column
        if self.label_column:
            self.work.build("labels", "names/label_counts", query=source.sql, code=source.item, label=label_column)
        elif self.settings.labels:
            query, columns = self._read("labels", self.settings.labels, "name")
            self._code_column, label = self._choose_columns(columns, source.item)
            self.work.build("labels", "names/label_counts", query=query, code=self._code_column, label=label)
        return self._with_hierarchy(source, self.settings.hierarchy) if self.settings.hierarchy else source

    def _choose_columns(self, columns: list[Column], item: str) -> tuple[str, str]:
        """The codes and the names. In a catalogue, a column called as the source's items are comes before the first."""
        every, given = [column.name for column in columns], self.settings.label_column
        others = every[1:]
        found = others if len(others) == 1 else called(others, LABEL)
        if given:
            found = [find_column(columns, given, "--label-column")]
        if len(found) != 1:
            raise SqlminerError(
                f"Cannot tell which column of --labels {self.settings.labels} holds the names. "
                f"Give --label-column one of {listed(found or others)}."
            )
        return next((name for name in every if plain(name) == plain(item) and name != found[0]), every[0]), found[0]

    def _with_hierarchy(self, source: Source, hierarchy: str | InMemory) -> Source:
        work = self.work
        distinct = work.build("source_items", "names/source_items", source=source)
        items = Items(work.engine, {**work.tables, "items": distinct}, source.ignores or ())
        built = Hierarchy(work, self.settings, items)
        built.build(*self._read("hierarchy", hierarchy, "category"), source.item)
        self.notes += built.notes
        self._check_headers(items)
        work.drop("source_items")
        return evolve(source, lineage=work.tables["lineage"], roll_up=built.roll_up)

    def name_items(self, source: Source) -> tuple[list[str], Sides[Names]]:
        """Label the counted items. Give the identities of those to exclude, and of those on the wanted sides."""
        work, labels = self.work, self.settings.labels
        tables: dict[str, str] = {name: work.tables[name] for name in ("items", "spellings") if name in work.tables}
        items = Items(work.engine, tables, source.ignores or ())
        self._check_headers(items)
        by_value = items.find(self.settings.exclude) if labels and source.lineage else None
        if labels:
            query = work.render("query/all", table=work.tables["labels"])
            matched = items.matched(query, work.engine.columns(query)[0])
            items = items._replace(
                tables={**tables, "items": work.build("items", "names/labels", matched=matched)}, labelled=True
            )
            work.drop("labels")
            if not self.label_column and not work.ask("names/any_labelled"):
                raise SqlminerError(
                    f"No item of the source is in {self._code_column!r}, the column of codes in --labels {labels}."
                )
        excluded = self._excluded(items, by_value)
        return sorted(excluded), self._sides(items, excluded)

    def _excluded(self, items: Items, by_value: dict[str, list[str]] | None) -> set[str]:
        """A hierarchy is applied before the labels are known. `by_value` is what it took the patterns for."""
        found = items.find(self.settings.exclude)
        for name, identities in found.items():
            if not identities:
                if (near := items.hint(name)) or "*" in name:
                    raise SqlminerError(f"There is no item {name!r} to --exclude.{near}")
                self.notes.append(f"There was no item {name!r} to --exclude.")
            elif by_value is not None and by_value[name] != identities:
                codes = listed(list(map(repr, identities)))
                raise UsageError(f"With --hierarchy, --exclude takes a code. For {name!r}, give {codes}.")
        return {identity for identities in found.values() for identity in identities}

    def _sides(self, items: Items, excluded: set[str]) -> Sides[Names]:
        typed = self.settings.sides
        found = items.find(texts(pattern for patterns in typed.sets for pattern in patterns))
        for pattern, identities in found.items():
            if not identities:
                raise SqlminerError(f"There is no item {pattern!r}.{items.hint(pattern)}")
            if excluded.issuperset(identities):
                raise UsageError(f"--exclude leaves out {pattern!r}, so no rule could have it.")
        sides = typed.map(lambda patterns: tuple(sorted({each for one in patterns for each in found[one]} - excluded)))
        if not self.settings.next and (clash := sides.clash()):
            raise UsageError(clash)
        return sides

    def _check_headers(self, items: Items) -> None:
        """A file with no header would lose its first item."""
        found = items.match(list(self._item_headers.values()))
        for side, header in self._item_headers.items():
            if header in found:
                raise SqlminerError(f"{side} starts with the item {header!r}. Add a row that names its columns.")
        self._item_headers.clear()

    def _exists(self, name: str) -> bool:
        if self._driver and not Path(name).is_file():
            # Looking for a table that is not there could end the caller's transaction.
            with self._driver.session():
                return plain(name) not in map(plain, header_of(self._driver, relation_of(self._driver, self.reading)))
        try:
            return Path(name).is_file() or bool(find_table(self.origin, name))
        except SqlminerError:
            return False

    def _read(self, role: str, name: str | InMemory, column: str) -> tuple[str, list[Column]]:
        """A query for a side table, and its columns. `column` is what to call the values of a dict."""
        data = name.data if isinstance(name, InMemory) else Path(name) if Path(name).is_file() else None
        if data is None and not self._exists(str(name)):
            raise SqlminerError(f"--{role} {name} is neither a file nor a table.")
        if data is None and self._driver:
            data = DriverTable(self._driver, str(name))
        query = self._table(str(name)) if data is None else self._data(data, column)
        columns = self.work.engine.columns(query)
        if len(columns) < 2:
            raise SqlminerError(f"--{role} {name} needs two columns or more, the item first.")
        if isinstance(data, Path):
            self._item_headers[f"--{role} {name}"] = columns[0].name
        return query, columns

    def _table(self, name: str) -> str:
        query = self.origin.render("query/all", table=find_table(self.origin, name))
        self.files |= SourceFiles.of(*self.origin.files_read_by(query))
        if self.origin is self.work.engine:
            return query
        with self.work.engine.scratch() as folder:
            return self.work.render("query/all", table=self.work.create("lookup", self.origin.export(query, folder)))

    def _data(self, data: object, column: str) -> str:
        self.files |= files_of(data)
        if isinstance(self.work.engine, DuckDBEngine):
            return self.work.render("query/all", table=load_lookup(self.work, data, self.reading.encoding, column))
        with closing(MemoryEngine()) as local:
            query = local.render(
                "query/all", table=load_lookup(Workspace(local, "main"), data, self.reading.encoding, column)
            )
            columns = local.columns(query)
            rows = local.ask("names/as_text", query=query, columns=columns)
        if not rows:
            raise SqlminerError("A table of labels or categories has no rows.")
        return self.work.render("names/literal_table", columns=[column.name for column in columns], rows=rows)
