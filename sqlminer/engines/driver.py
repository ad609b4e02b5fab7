"""Any other database, through its DB-API or ADBC driver or SQLAlchemy. It is only read, with plain SELECTs."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlminer.engines import urls
from sqlminer.engines.dialects import DUCKDB, Dialect
from sqlminer.model.errors import EngineError, SqlminerError, UsageError, import_extra
from sqlminer.model.libraries import is_a, libraries_of

_SESSIONS = ("Session", "scoped_session")
_PASSWORD_VARIABLE = "SQLMINER_PASSWORD"
# An ordinary cursor of these drivers takes all the rows into memory before it gives the first.
_STREAMING_CURSORS: dict[str, Callable[[Any], Any]] = {
    "pymysql": lambda connection: connection.cursor(import_module("pymysql.cursors").SSCursor),
    "MySQLdb": lambda connection: connection.cursor(import_module("MySQLdb.cursors").SSCursor),
    "psycopg": lambda connection: connection.cursor("sqlminer", withhold=connection.autocommit),
    "psycopg2": lambda connection: connection.cursor("sqlminer", withhold=connection.autocommit),
}


def is_driver(source: object) -> bool:
    return is_a(source, "sqlalchemy", "Engine", "Connection", *_SESSIONS, "URL") or callable(
        getattr(type(source), "cursor", None)
    )


class Driver:
    def __init__(self, source: Any) -> None:
        """`source` is a connection, which is left as it is, or else an engine or a URL to get one from."""
        self._owned = isinstance(source, str) or is_a(source, "sqlalchemy", "URL")
        self._source = _engine_of(source) if self._owned else source
        if is_a(source, "sqlalchemy", *_SESSIONS):
            self._source = source.connection()
        url = getattr(getattr(self._source, "engine", None), "url", None)
        self.location = f"a {libraries_of(source)[0]} connection"
        """Where the data is, fit to show and to store: never a password."""
        self.address: str | None = None
        self._password = url and url.password
        if url:
            self.location = url.set(query={})._replace(password=None).render_as_string()
            self.address = self.location + urls.query_without_secrets(url.query)
        self._connection: Any = None

    @contextmanager
    def session(self) -> Iterator[None]:
        """A pool's connection goes back at the end, and so lets go of what it has read."""
        if self._connection is not None:
            yield
            return
        with self._translating("", "Cannot connect to"):
            lent = self._source.raw_connection() if is_a(self._source, "sqlalchemy", "Engine") else None
            proxy = self._source.connection if is_a(self._source, "sqlalchemy", "Connection") else lent
        self._connection = proxy.dbapi_connection if proxy else self._source
        try:
            yield
        except BaseException:
            if lent:
                # It may be in the middle of an answer.
                lent.invalidate()
            raise
        finally:
            self._connection = None
            if lent:
                lent.close()

    @contextmanager
    def _translating(self, sql: str, start: str = "Cannot read from") -> Iterator[None]:
        try:
            yield
        except SqlminerError:
            raise
        except Exception as error:  # Drivers share no class of errors.
            cause = str(getattr(error, "orig", error))
            cause = cause.replace(self._password, "***") if self._password else cause
            if self._owned and not self._password and "password" in cause.lower():
                cause += f". sqlminer stores none, so give it in the URL or in {_PASSWORD_VARIABLE}."
            raise EngineError(f"{start} {self.location}: {cause}", sql) from None

    @contextmanager
    def executed(self, sql: str) -> Iterator[Any]:
        """Yields a cursor that gives the rows as they come."""
        with self.session(), self._translating(sql):
            streaming = next(filter(None, map(_STREAMING_CURSORS.get, libraries_of(self._connection))), None)
            cursor = streaming(self._connection) if streaming else self._connection.cursor()
            try:
                cursor.execute(sql)
                yield cursor
            except Exception:
                with suppress(Exception):
                    cursor.close()
                raise
            cursor.close()

    def rows(self, sql: str) -> tuple[list[str], list[Sequence[Any]]]:
        """The names of a short answer's columns, and its rows."""
        with self.executed(sql) as cursor:
            rows = plain_rows(cursor.fetchall())
            return [column[0] for column in cursor.description], rows

    def first_that_works(self, queries: Sequence[str]) -> tuple[list[str], list[Sequence[Any]]]:
        """Standard SQL comes first, since in PostgreSQL a failure would end the caller's transaction."""
        try:
            return self.rows(queries[0])
        except EngineError:
            for query in queries[1:]:
                with suppress(EngineError):
                    return self.rows(query)
            raise

    @cached_property
    def dialect(self) -> Dialect:
        """Good only for quoting names. To some databases, what stands in double quotes is text."""
        for dialect in (DUCKDB, replace(DUCKDB, quote="`")):
            with suppress(EngineError):
                if list(self.rows(dialect.render("fetch/quotes"))[1][0]) == [1]:
                    return dialect
        return DUCKDB

    def table(self, parts: Sequence[str]) -> str:
        """Where a bare name means capitals, as in Snowflake, so does a plain one in small letters."""
        with suppress(EngineError):
            if self.rows(DUCKDB.render("fetch/case"))[0] == ["ONE"]:
                parts = [part.upper() if re.fullmatch("[a-z_][a-z0-9_$]*", part) else part for part in parts]
        return ".".join(map(self.dialect.identifier, parts))


def plain_rows(rows: Sequence[Any]) -> list[Sequence[Any]]:
    """A connection may be set to give each row as a dict."""
    return [tuple(row.values()) for row in rows] if rows and isinstance(rows[0], dict) else list(rows)


def _engine_of(url: Any) -> Any:
    if isinstance(url, str) and re.match(r"(https?|ftp|s3a?|gs|gcs|az|abfss?|hdfs|file|hf)://", url, re.IGNORECASE):
        raise UsageError("sqlminer takes URLs of databases only. Download a file before mining it.")
    sqlalchemy = import_extra("sqlalchemy", "sqlalchemy")
    try:
        parsed = sqlalchemy.make_url(url)
        # Part of a password that is not encoded would be taken for the host, and be repeated in an error.
        if "@" in (parsed.host or "") or (parsed.host and "@" in (parsed.database or "") + repr(parsed.query)):
            raise ValueError
    except (sqlalchemy.exc.ArgumentError, ValueError):
        raise UsageError(
            f"The URL is not valid. Percent-encode any @ / or % in the password, or put it in {_PASSWORD_VARIABLE}."
        ) from None
    if parsed.get_backend_name() == "sqlite" and not (parsed.query or Path(parsed.database or "").is_file()):
        # SQLite would make it.
        raise SqlminerError(f"There is no database file {parsed.database}.")
    if parsed.username and parsed.password is None:
        parsed = parsed.set(password=os.environ.get(_PASSWORD_VARIABLE))
    try:
        return sqlalchemy.create_engine(parsed, poolclass=sqlalchemy.NullPool)
    except (sqlalchemy.exc.ArgumentError, ImportError) as error:
        raise UsageError(
            f"SQLAlchemy has no driver for {parsed.drivername}:// here ({error}). "
            "Install one, and name it in the URL, as in mysql+pymysql://."
        ) from None
