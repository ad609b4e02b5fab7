"""Where a run's rows come from, and where the run goes."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from sqlminer.engines import connect, database_path, driver_for, is_address
from sqlminer.engines.base import Engine
from sqlminer.engines.driver import Driver
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.engines.duckdb_file import FileEngine
from sqlminer.engines.open_files import is_duckdb
from sqlminer.model.arguments import name_parts
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.source_files import SourceFiles
from sqlminer.sources.data import files_of

UNNAMED = "baskets"


@dataclass(frozen=True)
class Origin:
    data: object
    database: Engine | None
    """The database that the rows are in, unless they are in a file or in memory."""
    target: Engine

    @property
    def in_place(self) -> bool:
        return self.database is self.target

    @property
    def server(self) -> Engine | Driver | None:
        """What has the rows' location and address, if they are in a database of any kind."""
        return self.data if isinstance(self.data, Driver) else self.database

    @property
    def path(self) -> Path | None:
        """The data file or glob."""
        return _data_path(self.data) if self.database is None else None

    @property
    def files(self) -> SourceFiles:
        if isinstance(self.database, DuckDBEngine):
            return SourceFiles.of([] if self.in_place else filter(None, [self.database.file]))
        return SourceFiles() if self.database else files_of(self.data)

    @property
    def is_warehouse(self) -> bool:
        return not isinstance(self.server, DuckDBEngine | None)

    def default_run(self, table: str | None) -> str:
        return (table or _stem(self.path)).lower()

    def describe(self, table: str | None) -> str:
        if self.server is None:
            where = str(self.path) if self.path else "stdin" if isinstance(self.data, str) else type(self.data).__name__
            return f"{table} in {where}" if table else where
        return (table or "a query") + ("" if self.in_place else f" in {self.server.location}")

    def title(self, table: str | None) -> str:
        """As `describe`, but with no folder or address."""
        if self.server is None:
            place = self.path.name if self.path else "the data"
        else:
            table = table or "a query"
            place = self.database.path.name if isinstance(self.database, FileEngine) and not self.in_place else ""
        return " in ".join(filter(None, (table, place)))

    def identity(self, *reading: object) -> str | None:
        """A digest that is equal for the same source, read in the same way. Data in memory has none."""
        if isinstance(self.data, Driver):
            where = self.data.address
        elif self.database is None:
            where = str(self.path.resolve()) if self.path else None
        elif self.in_place:
            where = "here"
        else:
            where = (
                str(self.database.path.resolve()) if isinstance(self.database, FileEngine) else self.database.location
            )
        return where and hashlib.sha256(repr((where, reading)).encode()).hexdigest()[:16]


def locate(source: object, db: object, table: str | None, threads: int | None, memory_limit: str | None) -> Origin:
    if db is not None and _is_same(source, db):
        db = None
    if driver := driver_for(source):
        if db is None and isinstance(source, str):
            db = Path(re.sub(r"\W+", "_", name_parts(table or UNNAMED)[-1].lower()) + ".duckdb")
        source, database = driver, None
    elif db is None:
        database = connect(source, writable=True, threads=threads, memory_limit=memory_limit)
    else:
        database = connect(source)
    if isinstance(database, FileEngine) and not database.path.exists():
        raise SqlminerError(f"There is no database file {database.location}.")
    if db is None and database is not None:
        return Origin(source, database, database)
    if db is None:
        db = Path(f"{_stem(_data_path(source))}.duckdb") if isinstance(source, str | os.PathLike) else ":memory:"
    if isinstance(db, duckdb.DuckDBPyConnection):
        return Origin(source, database, DuckDBEngine(db, threads, memory_limit))
    if is_address(db) or not isinstance(db, str | os.PathLike):
        raise UsageError("--db takes a DuckDB file or :memory:. To mine in a warehouse, give it as the source.")
    if db == ":memory:":
        return Origin(source, database, MemoryEngine(threads, memory_limit))
    return Origin(
        source, database, FileEngine(database_path(db), writable=True, threads=threads, memory_limit=memory_limit)
    )


def refuse_unread_rows(source: object) -> None:
    """DuckDB's execute() returns the connection, which may so be meant as the rows or as the database."""
    if not isinstance(source, duckdb.DuckDBPyConnection):
        return
    with suppress(duckdb.Error):
        if len(source.description or ()) > 1 and source.fetchone() is not None:
            raise UsageError(
                "This DuckDB connection has a query's rows waiting. To mine those, pass the connection with "
                "query=…; to mine a table, with table=…."
            )


def _is_same(source: object, db: object) -> bool:
    if isinstance(source, str | os.PathLike) and isinstance(db, str | os.PathLike) and not is_address(source):
        return Path(source).resolve() == Path(db).resolve() and is_duckdb(Path(db))
    return source is db


def _data_path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) and source != "-" else None


def _stem(path: Path | None) -> str:
    if path is None or not path.is_file():
        return UNNAMED
    return Path(re.sub(r"\.(gz|zst)$", "", path.name, flags=re.IGNORECASE)).stem
