"""DuckDB: a caller's connection, or a database that sqlminer opens itself."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from sqlminer.dialects import DUCKDB
from sqlminer.engines.base import Column, Engine, Relation
from sqlminer.errors import EngineError, SqlminerError, UsageError

STORAGE_VERSION = "v1.2.0"
# Lets GROUP BY count up to 2^22 keys in a plain array, which halves the time of the pair pass.
_ARRAY_KEY_BITS = 22


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    """A syntax error aborts the open transaction, so a user's SQL is parsed elsewhere first."""
    return duckdb.connect()


def _explain(error: duckdb.Error) -> str:
    message = re.split(r"\n+(?:LINE \d|Possible solutions)", str(error))[0]
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"DuckDB ran out of memory or disk. Raise --memory-limit or --min-support. ({message})"
    return message


class DuckDBEngine(Engine):
    dialect = DUCKDB
    repeatable_reads = True

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection | None,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        self._connection = connection
        self._limits = {"threads": threads, "memory_limit": memory_limit}
        self.location = ":memory:"

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            raise SqlminerError("This run is closed. Open it again with sqlminer.open().")
        return self._connection

    @contextmanager
    def translating(self, sql: str = "") -> Iterator[duckdb.DuckDBPyConnection]:
        """The connection, with its errors turned into sqlminer's."""
        with self.session():
            try:
                yield self.connection
            except duckdb.InterruptException:
                raise KeyboardInterrupt from None
            except duckdb.Error as error:
                raise EngineError(_explain(error), sql) from error

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with self.translating(sql) as connection:
            return connection.execute(sql).fetchall()

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        # Unlike execute(), this leaves the connection free for queries made while iterating.
        with self.translating(sql) as connection:
            yield from connection.sql(sql).iter_rows()

    def columns(self, sql: str) -> list[Column]:
        with self.translating(sql) as connection:
            statements = _parser().cursor().extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise UsageError("--query must be one SELECT, and --where or --value one expression.")
            relation = connection.sql(sql)
            return [Column(name, str(kind)) for name, kind in zip(relation.columns, relation.types, strict=True)]

    def relations(self, schema: str | None = None) -> list[Relation]:
        return [Relation(*row) for row in self.rows(self.dialect.macros.relations(schema))]

    def has_schema(self, schema: str) -> bool:
        return bool(self.rows(self.dialect.macros.find_schema(schema)))

    def qualify(self, schema: str) -> str:
        # Beside a database named like the schema, `schema.table` alone is ambiguous.
        databases = self.rows(self.dialect.macros.database_if_ambiguous(schema))
        return ".".join(map(self.dialect.identifier, (*(name for (name,) in databases), schema)))

    def work_table(self, schema: str, name: str) -> str:
        return str(self.dialect.macros.work_table(None, name))

    def qualify_in_view(self, schema: str, name: str) -> str:
        # A bare name still resolves after the file is renamed or attached.
        return self.dialect.identifier(name)

    def export(self, sql: str, folder: Path) -> str:
        path, columns = folder / "rows.parquet", self.columns(sql)
        self.ask("store/spool", query=sql, path=path, columns=columns)
        return self.render("store/spooled", path=path, columns=columns, format="parquet")

    def _in_transaction(self) -> bool:
        return self.rows("SELECT txid_current()") == self.rows("SELECT txid_current()")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.session():
            if self._in_transaction():
                yield
                return
            self.run("BEGIN")
            try:
                yield
                self.run("COMMIT")
            except BaseException:
                with suppress(EngineError):
                    self.run("ROLLBACK")
                raise

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        with self.session(), ExitStack() as restore:
            settings: dict[str, object] = {name: value for name, value in self._limits.items() if value}
            if self._in_transaction():
                if settings:
                    raise UsageError(
                        "threads and memory_limit are global to a DuckDB database, so sqlminer does not "
                        "change them inside your transaction. Set them before it begins."
                    )
                restore.enter_context(self._reporting_abort())
            else:
                settings["perfect_ht_threshold"] = _ARRAY_KEY_BITS
            for name, value in settings.items():
                restore.enter_context(self._setting(name, value))
            yield

    @contextmanager
    def _setting(self, name: str, value: object) -> Iterator[None]:
        read = f"SELECT current_setting('{name}')"
        before = self.rows(read)
        try:
            self.run(f"SET {name} = {self.dialect.literal(value)}")
        except EngineError as error:
            raise UsageError(f"--{name.replace('_', '-')} {value} was refused. {error}") from error
        try:
            yield
        finally:
            # A size reads back rounded, so the default is restored by RESET rather than from its text.
            with suppress(EngineError):
                self.run(f"RESET {name}")
                if self.rows(read) != before:
                    self.run(f"SET {name} = {self.dialect.literal(before[0][0])}")

    @contextmanager
    def _reporting_abort(self) -> Iterator[None]:
        try:
            yield
        except SqlminerError as error:
            try:
                self.run("SELECT 1")
            except EngineError:
                raise EngineError(
                    f"{error}\nDuckDB has aborted your open transaction. Roll it back before going on.",
                    getattr(error, "sql", ""),
                ) from error
            raise


class MemoryEngine(DuckDBEngine):
    def __init__(self, threads: int | None = None, memory_limit: str | None = None) -> None:
        super().__init__(duckdb.connect(), threads, memory_limit)
        self.run("SET enable_progress_bar = false")

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None


class FileEngine(DuckDBEngine):
    """Holds the file only while it works, so an idle run locks nobody out, its own process included."""

    def __init__(
        self, path: Path, *, writable: bool = False, threads: int | None = None, memory_limit: str | None = None
    ) -> None:
        super().__init__(None, threads, memory_limit)
        self.path = path.absolute()
        self.location = str(path)
        self.writable = writable
        self._users = 0

    @contextmanager
    def session(self) -> Iterator[None]:
        if not self._users:
            self._connection = self._connect()
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if not self._users:
                self.connection.close()
                self._connection = None

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if not self.path.is_file():
            raise SqlminerError(f"There is no database file {self.location}.")
        if not is_duckdb_file(self.path):
            raise SqlminerError(f"{self.location} is not a DuckDB database. Give the file that a run was stored in.")
        try:
            try:
                connection = duckdb.connect(self.path, read_only=not self.writable)
            except duckdb.ConnectionException:
                if self.writable:
                    raise
                # This process has the file open for writing, and may open it in one way only.
                connection = duckdb.connect(self.path)
        except duckdb.Error as error:
            raise SqlminerError(f"Cannot open {self.location}: {self._cause(error)}") from error
        connection.execute("SET enable_progress_bar = false").fetchall()
        return connection

    def _cause(self, error: duckdb.Error) -> str:
        elsewhere = ", or store the run elsewhere with --db FILE" if self.writable else ""
        if isinstance(error, duckdb.ConnectionException):
            return "this process has it open with other settings. Close that connection, or pass it instead."
        if "lock" in str(error).lower().replace("block", ""):
            return f"another process has it locked. Close that one first. ({error})"
        if re.search("Permission denied|Read-only file system", str(error)):
            return f"it is read-only. Change its permissions{elsewhere}."
        return f"it may be corrupt. Restore it from a backup. ({error})"

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        with self._created_if_missing(), super().mining():
            self._sweep()
            yield

    @contextmanager
    def _created_if_missing(self) -> Iterator[None]:
        if self.path.exists():
            yield
            return
        try:
            with self.scratch() as folder:
                # Made aside and moved, so that a kill leaves no half-written header.
                new = folder / "new.duckdb"
                duckdb.connect(new, config={"storage_compatibility_version": STORAGE_VERSION}).close()
                if not self.path.exists():
                    new.rename(self.path)
        except (duckdb.Error, OSError) as error:
            raise SqlminerError(f"Cannot create {self.location}. Give another --db FILE. ({error})") from error
        with self.session():
            try:
                yield
            except BaseException:
                with suppress(OSError):
                    self.path.unlink()
                    self.path.with_name(f"{self.path.name}.wal").unlink()
                raise

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        if not self.writable:
            with super().scratch() as folder:
                yield folder
            return
        with TemporaryDirectory(prefix=f"{self.path.name}.sqlminer-{os.getpid()}-", dir=self.path.parent) as name:
            yield Path(name)

    def _sweep(self) -> None:
        """Remove a killed run's files. This process holds the write lock, so no other is using them."""
        for folder in self.path.parent.glob(f"{escape(self.path.name)}.sqlminer-[0-9]*-????????"):
            if f".sqlminer-{os.getpid()}-" not in folder.name:
                shutil.rmtree(folder, ignore_errors=True)
        if not self.rows("SELECT sum(temporary_storage_bytes) FROM duckdb_memory()")[0][0]:
            spill = self.path.with_name(f"{self.path.name}.tmp")
            with suppress(OSError):
                for file in spill.glob("duckdb_temp_*"):
                    file.unlink()
                spill.rmdir()


def is_duckdb_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"
