"""A DuckDB file that sqlminer opens, and if need be creates, itself."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from typing import ClassVar

import duckdb

from sqlminer.engines import open_files
from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.model.errors import EngineError, SqlminerError

STORAGE_VERSION = "v1.2.0"
_PATIENCE_SECONDS = 60


class FileEngine(DuckDBEngine):
    """Holds the file only while it works, so an idle run locks nobody out, its own process included."""

    # A process has a file open either to read or to write, so threads that differ take turns.
    _readers: ClassVar[dict["FileEngine", int]] = {}
    _waiting_writers: ClassVar[list[Path]] = []

    def __init__(
        self,
        path: Path,
        *,
        writable: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        super().__init__(None, threads, memory_limit)
        self.path = path.resolve()
        self.location, self.address = str(path), str(path.absolute())
        self.writable = writable
        self._users = 0
        self._spill = Path(f"{self.path}.tmp")

    @property
    def file(self) -> Path:
        return self.path

    def is_at(self, other: Engine) -> bool:
        return isinstance(other, DuckDBEngine) and other.file == self.path

    def for_writing(self) -> "FileEngine":
        if self.writable:
            return self
        writer = FileEngine(self.path, writable=True)
        writer.location = self.location
        return writer

    def session(self) -> AbstractContextManager[None]:
        return self._holding(create=False)

    @contextmanager
    def _holding(self, create: bool) -> Iterator[None]:
        with open_files.opening:
            if not self._users:
                self._wait_for_turn()
            if not self._users:
                self.is_new = create and not self.path.exists() and self._create()
                self._connection = self._connect()
            self._users += 1
        try:
            yield
        finally:
            with open_files.opening:
                try:
                    if self._users == 1 and self.writable:
                        self._tidy()
                finally:
                    self._users -= 1
                    if not self._users:
                        self._disconnect()

    def _wait_for_turn(self) -> None:
        def readers() -> set[int]:
            return {thread for engine, thread in self._readers.items() if engine.path == self.path}

        if get_ident() in readers():
            return
        if not self.writable:
            open_files.opening.wait_for(lambda: self.path not in self._waiting_writers, _PATIENCE_SECONDS)
            return
        self._waiting_writers.append(self.path)
        try:
            open_files.opening.wait_for(lambda: not readers(), _PATIENCE_SECONDS)
        finally:
            self._waiting_writers.remove(self.path)
            open_files.opening.notify_all()

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if not self.path.is_file():
            raise SqlminerError(f"There is no database file {self.location}.")
        if not open_files.is_duckdb(self.path):
            raise SqlminerError(f"{self.location} is not a DuckDB database. Give the file that a run was stored in.")
        path = open_files.name_in_use(self.path)
        try:
            try:
                connection = duckdb.connect(path, read_only=not self.writable)
                if not self.writable:
                    self._readers[self] = get_ident()
            except duckdb.ConnectionException:
                if self.writable:
                    raise
                # This process has the file open for writing, and may open it in one way only.
                connection = duckdb.connect(path)
        except duckdb.Error as error:
            if isinstance(error, duckdb.ResourceInUseException):
                open_files.lock_again(self.path)
            raise SqlminerError(f"Cannot open {self.location}: {self._cause(error)}") from error
        connection.execute("SET enable_progress_bar = false").fetchall()
        return connection

    def _disconnect(self) -> None:
        self.connection.close()
        self._connection = None
        self._readers.pop(self, None)
        open_files.opening.notify_all()

    def _cause(self, error: duckdb.Error) -> str:
        message = str(error).replace(str(self.path), self.path.name)
        if isinstance(error, duckdb.ConnectionException | duckdb.ResourceInUseException):
            return (
                "this process has it attached, or open with other settings. Close that connection, or pass it instead."
            )
        if re.search("Could not set lock|already open in|used by another process", message):
            return f"another process has it locked. Close that one first. ({message})"
        if "open encrypted database" in message:
            return "it is encrypted. In Python, ATTACH it with its key, USE it, and pass that connection."
        if "not a valid DuckDB database" in message:
            return "it is not a DuckDB database. Give the file that a run was stored in."
        if re.search("Permission denied|Read-only file system", message):
            if self.writable and os.access(self.path, os.R_OK):
                return "it is read-only. Change its permissions, or store the run in another file with --db."
            return "you may not read it. Change its permissions."
        return f"it may be corrupt. Restore it from a backup. ({message})"

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        with self._holding(create=self.writable), super().mining():
            if self.writable:
                self._sweep()
                with suppress(OSError):
                    # DuckDB would let anyone read the rows that it spills.
                    self._spill.mkdir(mode=0o700)
            yield

    def _create(self) -> bool:
        """False if another process got there first."""
        try:
            with self.scratch() as folder:
                # Made aside, so that a kill leaves no half-written header.
                new = folder / "new.duckdb"
                duckdb.connect(new, config={"storage_compatibility_version": STORAGE_VERSION}).close()
                # Unlike a rename, a link never replaces a file. Some file systems have no links.
                with suppress(OSError):
                    self.path.hardlink_to(new)
                    return True
                return not self.path.exists() and bool(new.rename(self.path))
        except (duckdb.Error, OSError) as error:
            if self.path.exists():
                return False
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
        """Remove the scratch folders of killed runs. This process has the write lock, so no other is using them."""
        for folder in self.path.parent.glob(f"{escape(self.path.name)}.sqlminer-[0-9]*-????????"):
            if f".sqlminer-{os.getpid()}-" not in folder.name:
                shutil.rmtree(folder, ignore_errors=True)

    def _tidy(self) -> None:
        """As the only connection, remove what was spilled, and a new file that a failed run left empty."""
        with suppress(EngineError, OSError):
            [(connections, relations)] = self.rows(self.dialect.macros.usage())
            if connections > 1:
                return
            if self.is_new and not relations:
                self.path.unlink()
                Path(f"{self.path}.wal").unlink(missing_ok=True)
            for file in self._spill.glob("duckdb_temp_*"):
                file.unlink()
            self._spill.rmdir()
