"""DuckDB: a caller's connection, or a database in memory."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

import duckdb

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.costs import Costs
from sqlminer.engines.dialects import DUCKDB
from sqlminer.engines.duckdb_paths import named_files
from sqlminer.engines.spool import Spool
from sqlminer.model.errors import EngineError, SqlminerError, UsageError

_Answer = TypeVar("_Answer")

# Lets GROUP BY count up to 2^22 keys in a plain array, which halves the time of the pair pass.
_ARRAY_KEY_BITS = 22
# DuckDB fails one of two transactions that change the same thing, and only one process can write to a database.
_PUBLISHING = RLock()


def _explain(error: duckdb.Error) -> str:
    message = re.split(r"\n+(?:LINE \d|Possible solutions)", str(error))[0]
    if isinstance(error, duckdb.OutOfMemoryException):
        return f"DuckDB ran out of memory or disk. Raise --memory-limit or --min-support. ({message})"
    return message


class DuckDBEngine(Engine):
    dialect = DUCKDB
    repeatable_reads = True
    costs = Costs(
        values_sorted_at_once=25_000_000,
        masks_from=500_000,
        keys_in_array=2**_ARRAY_KEY_BITS,
        rows_per_thread=122_880,
        hashes_text_keys=True,
    )

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection | None,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        self._connection = connection
        self._limits = {"threads": threads, "memory_limit": memory_limit}
        self._thread = ThreadPoolExecutor(1)
        self._began = False
        self.location = ":memory:"
        self.is_new = False
        """Whether sqlminer has just made the database's file."""

    @property
    def file(self) -> Path | None:
        """The database's file, if it has one."""
        [(path,)] = self.rows(self.dialect.macros.database_file())
        return Path(path) if path and Path(path).is_file() else None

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
                raise EngineError(_explain(error) + self._note_on_abort(), sql) from error
            except RuntimeError as error:
                # This is how the client reports Ctrl-C.
                if str(error) != "Query interrupted":
                    raise
                raise KeyboardInterrupt from None

    def _note_on_abort(self) -> str:
        if not self._began:
            try:
                self.connection.execute("SELECT 1").fetchall()
            except duckdb.Error as error:
                if isinstance(error, duckdb.TransactionException):
                    return "\nDuckDB has aborted your open transaction. Roll it back before going on."
        return ""

    def call(self, sql: str, action: Callable[[duckdb.DuckDBPyConnection], _Answer]) -> _Answer:
        """Do what runs `sql` in another thread: one that is working for DuckDB may miss Ctrl-C for minutes."""
        with self.translating(sql) as connection:
            answer = self._thread.submit(action, connection)
            try:
                return answer.result()
            finally:
                while not answer.done():
                    connection.interrupt()
                    wait([answer], timeout=0.05)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.call(sql, lambda connection: connection.execute(sql).fetchall())

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        # Unlike execute(), this leaves the connection free for queries made while iterating.
        with self.translating(sql):
            yield from self.call(sql, lambda connection: connection.sql(sql).materialize()).iter_rows()

    def columns(self, sql: str) -> list[Column]:
        with self.translating(sql) as connection:
            # A syntax error would abort an open transaction, so the SQL is parsed on another connection first.
            with connection.cursor() as parser:
                statements = parser.extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise UsageError("--query must be one SELECT, and --where or --value one expression.")
            relation = connection.sql(sql)
            return [Column(name, str(kind)) for name, kind in zip(relation.columns, relation.types, strict=True)]

    def files_read_by(self, sql: str) -> tuple[list[Path], bool]:
        return named_files(sql, self.rows(self.dialect.macros.definitions()) if sql else [])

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

    def keep(self, sql: str, spool: Spool) -> str:
        [(may_use_files,)] = self.rows("SELECT current_setting('enable_external_access')")
        return self.export(sql, spool.folder()) if may_use_files else super().keep(sql, spool)

    def is_at(self, other: Engine) -> bool:
        return isinstance(other, DuckDBEngine) and self._connection is other._connection is not None

    def memory(self) -> int:
        return int(self.rows(self.dialect.macros.memory_limit())[0][0])

    def in_transaction(self) -> bool:
        return self.rows("SELECT txid_current()") == self.rows("SELECT txid_current()")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.session():
            if self.in_transaction():
                yield
                return
            self.run("BEGIN")
            self._began = True
            try:
                yield
                self.run("COMMIT")
            except BaseException:
                with suppress(EngineError):
                    self.run("ROLLBACK")
                raise
            finally:
                self._began = False

    @contextmanager
    def publishing(self, schema: str) -> Iterator[None]:
        with self.session(), _PUBLISHING, self.transaction():
            yield

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        with self.session(), ExitStack() as restore:
            settings = {name: value for name, value in self._limits.items() if value}
            if self.in_transaction():
                if settings:
                    raise UsageError(
                        "threads and memory_limit are global to a DuckDB database, so sqlminer does not "
                        "change them inside your transaction. Set them before it begins."
                    )
            else:
                restore.enter_context(self._setting("perfect_ht_threshold", _ARRAY_KEY_BITS, "SESSION"))
            for name, value in settings.items():
                restore.enter_context(self._setting(name, value))
            yield

    @contextmanager
    def _setting(self, name: str, value: object, scope: str = "GLOBAL") -> Iterator[None]:
        read = f"SELECT current_setting('{name}')"
        before = self.rows(read)
        try:
            self.run(f"SET {scope} {name} = {self.dialect.literal(value)}")
        except EngineError as error:
            raise UsageError(f"--{name.replace('_', '-')} {value} was refused. {error}") from error
        try:
            yield
        finally:
            # A size reads back rounded, so the default is restored by RESET rather than from its text.
            with suppress(EngineError):
                self.run(f"RESET {scope} {name}")
                if self.rows(read) != before:
                    self.run(f"SET {scope} {name} = {self.dialect.literal(before[0][0])}")


class MemoryEngine(DuckDBEngine):
    def __init__(self, threads: int | None = None, memory_limit: str | None = None) -> None:
        super().__init__(duckdb.connect(), threads, memory_limit)
        self.run("SET enable_progress_bar = false")

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None
