"""What sqlminer needs from a database. An adapter knows how to run SQL, and nothing of the algorithm."""

import pickle
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import Any, Literal, NamedTuple

from sqlminer.engines.costs import Costs
from sqlminer.engines.dialects import DUCKDB, Dialect
from sqlminer.engines.spool import Spool

Kind = Literal["text", "integer", "number", "boolean", "list", "other"]
TWINS = {"case": ("a", "A"), "padding": ("a", "a "), "form": ("\u00e9", "e\u0301"), "accents": ("\u00e9", "e")}
"""For each thing that a collation may overlook, two texts that differ only in that."""


class Column(NamedTuple):
    name: str
    duckdb_type: str
    """The nearest DuckDB type, which is the common language of all engines."""
    number_as_text: bool = False
    """A number of a size that DuckDB has no type for."""
    foreign: str | None = None
    """The engine's own name for a type that is not text, but travels as text since DuckDB lacks it."""
    padded: bool = False
    """Text of a fixed width, whose trailing spaces mean nothing."""

    @property
    def may_be_nan(self) -> bool:
        return self.number_as_text or self.duckdb_type.startswith(("FLOAT", "DOUBLE"))

    @property
    def kind(self) -> Kind:
        if self.duckdb_type.endswith("]"):
            return "list"
        if self.number_as_text:
            return "number"
        base = self.duckdb_type.partition("(")[0].partition(" ")[0]
        if base in ("VARCHAR", "ENUM"):
            return "text"
        if base.endswith(("INT", "INTEGER")):
            return "integer"
        if base in ("FLOAT", "DOUBLE", "DECIMAL"):
            return "number"
        return "boolean" if base == "BOOLEAN" else "other"


class Relation(NamedTuple):
    schema: str
    name: str
    kind: str
    """TABLE or VIEW."""
    comment: str | None
    is_others: bool = False
    """Whether only another role may replace or drop it."""


class Engine(ABC):
    dialect: Dialect
    location: str
    """Where the data is, fit to show and to store: never a password."""
    address: str | None = None
    """What would reach the database again, if anything does that has no secret in it."""
    costs = Costs()
    repeatable_reads = False
    """Whether two statements inside `transaction()` are sure to see the same rows of a table."""
    holds_unicode = True
    """Whether a statement may have any character in it."""
    home: str | None = None
    """The schema of the runs that are being made or read."""
    _handle: object = None
    """The connection or session with a server."""
    _owned = False
    """Whether sqlminer opened that."""

    @abstractmethod
    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        """A query's rows, without holding them all."""

    @abstractmethod
    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Run any statement, and return its rows if it has some."""

    @abstractmethod
    def columns(self, sql: str) -> list[Column]:
        """Check that `sql` is one valid query, without running it or harming an open transaction."""

    @abstractmethod
    def export(self, sql: str, folder: Path) -> str:
        """Write a query's rows into `folder`, and return a DuckDB query that reads them back."""

    def relations(self, schema: str | None = None) -> list[Relation]:
        """The tables and views of a schema; by default, of all that a user would mine from."""
        return [Relation(*row) for row in self.rows(self.dialect.macros.relations(schema))]

    def has_schema(self, schema: str) -> bool:
        return bool(self.rows(self.dialect.macros.find_schema(schema)))

    def private_schema(self) -> str | None:
        """Where a question may make working tables, or None if it may make none.

        Its caller is inside `mining()`."""
        return ""

    def keep(self, sql: str, spool: Spool) -> str:
        """A query that gives these rows of whole numbers again, once the tables that they came from are gone.

        It carries them in its text, or reads them from the `spool`."""
        names = [column.name for column in self.columns(sql)]
        [arrays] = self.ask("store/numbers", query=sql, names=names)
        numbers = [(text or "").strip("[]{}").replace(" ", "") for text in arrays]
        return self.render("store/kept", numbers=dict(zip(names, numbers, strict=True)))

    def is_at(self, other: "Engine") -> bool:
        """Whether both see the same tables."""
        return self._handle is other._handle is not None or (self._owned and self.location == other.location)

    def for_writing(self) -> "Engine":
        """The same database, opened so that it can be changed."""
        return self

    def ignored_in_text(self, sql: str, column: str) -> set[str]:
        """Which of case, padding, form and accents the equality of a query's text column overlooks."""
        twins = {name: texts for name, texts in TWINS.items() if self.holds_unicode or "".join(texts).isascii()}
        return {name for (name,) in self.ask("names/ignored", query=sql, column=column, twins=twins)}

    def files_read_by(self, sql: str) -> tuple[list[Path], bool]:
        """The files on this machine that a query may read, and whether there may be others."""
        return [], False

    def memory(self) -> int:
        """The bytes that a statement may use for what cannot spill to disk."""
        return 2**30

    def session(self) -> AbstractContextManager[object]:
        """Keep the connection open across several statements."""
        return nullcontext()

    def mining(self, schema: str | None = None) -> AbstractContextManager[object]:
        """The scope of one run: it applies settings, and restores them afterwards.

        If working tables need a schema, it makes that one."""
        if schema:
            self.create_schema(schema)
        return nullcontext()

    def release_sources(self) -> None:  # noqa: B027
        """The user's tables have been copied to working tables, and need no lock any more."""

    def transaction(self) -> AbstractContextManager[object]:
        """All or nothing. Inside a caller's transaction, it neither commits nor rolls back that one."""
        return nullcontext()

    def publishing(self, schema: str) -> AbstractContextManager[object]:
        """A transaction that keeps other writers out of a schema's catalogue."""
        return self.transaction()

    def close(self) -> None:  # noqa: B027
        """Release what sqlminer opened; a caller's connection stays open."""

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder on this machine for files that are needed only for a while."""
        with TemporaryDirectory(prefix="sqlminer-") as folder:
            yield Path(folder)

    def qualify(self, schema: str) -> str:
        """A schema's name as statements write it."""
        return ".".join(map(self.dialect.identifier, self.dialect.schema_parts(schema)))

    def create_schema(self, schema: str) -> None:
        if not self.has_schema(schema):
            self.run(self.dialect.macros.create_schema(self.qualify(schema)))

    def as_written(self, relation: str) -> str:
        """The user's view or subquery, such that sqlminer's settings do not change what it means."""
        return str(self.dialect.macros.as_written(relation))

    def qualify_in_view(self, schema: str, name: str) -> str:
        """How a view names a table of its own schema."""
        return f"{self.qualify(schema)}.{self.dialect.identifier(name)}"

    def work_table(self, schema: str, name: str) -> str:
        return str(self.dialect.macros.work_table(self.qualify(schema), name))

    def create_work(self, table: str, query: str) -> str:
        """Make a working table, and return the statement that did."""
        statement = str(self.dialect.macros.create_work(table, query, self._work_mark()))
        self.run(statement, self.dialect.macros.analyze(table))
        return statement

    def _work_mark(self) -> str | None:
        return self.dialect.literal(f"sqlminer work {int(time.time())}")

    def drop_work(self, table: str) -> None:
        self.run(self.dialect.macros.drop_work(table))

    def record_run(self, runs: str, name: str, row: str) -> None:
        """Add a run's `row` to the table `runs`. With no transactions, it takes the place of any of that name."""
        self.run(self.dialect.macros.record_run(runs, self.dialect.literal(name), row))

    def forget_run(self, runs: str, name: str) -> None:
        self.run(self.dialect.macros.forget_run(runs, self.dialect.literal(name)))

    def refresh(self, table: str) -> None:  # noqa: B027
        """Forget what is cached of a table that others may have written."""

    def run(self, *statements: str) -> None:
        for statement in filter(None, statements):
            self.rows(statement)

    def render(self, template: str, /, **context: object) -> str:
        return self.dialect.render(template, **context)

    def ask(self, template: str, /, **context: object) -> list[tuple[Any, ...]]:
        """The rows of a template's query."""
        return self.rows(self.render(template, **context))

    def count(self, sql: str) -> int:
        return int(self.ask("query/count", query=sql)[0][0])


def set_down(batches: Iterable[Sequence[tuple[Any, ...]]]) -> Iterator[tuple[Any, ...]]:
    """Take all the rows before giving the first, so that a slow reader holds no lock and the connection is free."""
    with SpooledTemporaryFile(max_size=2**25) as file:
        for batch in batches:
            pickle.dump(batch, file)
        end = file.tell()
        file.seek(0)
        while file.tell() < end:
            yield from pickle.load(file)


def spool_json(lines: Iterable[bytes | bytearray | memoryview], columns: list[Column], folder: Path) -> str:
    """Save rows that arrive as JSON lines with keys c0, c1 …; return a DuckDB query that reads them."""
    path = folder / "rows.jsonl"
    with path.open("wb") as file:
        file.writelines(lines)
    return DUCKDB.render("store/spooled", path=path, columns=columns, format="json")
