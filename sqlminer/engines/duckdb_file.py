"""A DuckDB file that sqlminer opens, and if need be creates, itself."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.errors import SqlminerError

STORAGE_VERSION = "v1.2.0"


class FileEngine(DuckDBEngine):
    """Holds the file only while it works, so an idle run locks nobody out, its own process included."""

    def __init__(
        self,
        path: Path,
        *,
        writable: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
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
        created = not self.path.exists() and self._create()
        with self.session():
            try:
                yield
            except BaseException:
                for ending in ("", ".wal") if created else ():
                    with suppress(OSError):
                        self.path.with_name(self.path.name + ending).unlink()
                raise

    def _create(self) -> bool:
        """False if another process got there first."""
        try:
            with self.scratch() as folder:
                # Made aside and moved, so that a kill leaves no half-written header.
                new = folder / "new.duckdb"
                duckdb.connect(new, config={"storage_compatibility_version": STORAGE_VERSION}).close()
                return not self.path.exists() and bool(new.rename(self.path))
        except (duckdb.Error, OSError) as error:
            raise SqlminerError(f"Cannot create {self.location}. Give another --db FILE. ({error})") from error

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
