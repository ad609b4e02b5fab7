"""ClickHouse, through clickhouse-connect. Each statement carries its settings, so the caller's client keeps its own."""

import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

import clickhouse_connect
from clickhouse_connect.driver.client import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, StreamFailureError

from sqlminer.engines import urls
from sqlminer.engines.base import Column, Engine, set_down
from sqlminer.engines.dialects import CLICKHOUSE, DUCKDB
from sqlminer.engines.shared_parts import with_tables
from sqlminer.model.errors import EngineError, SqlminerError, UsageError

_DUCKDB_TYPES = {
    "Bool": "BOOLEAN",
    "Float32": "FLOAT",
    "Float64": "DOUBLE",
    "Date": "DATE",
    "Date32": "DATE",
    "DateTime": "TIMESTAMPTZ",
    "DateTime64": "TIMESTAMPTZ",
    "UUID": "UUID",
    **{f"{sign}Int{bits}": f"{sign}{name}" for sign in ("", "U") for bits, name in ((8, "TINYINT"), (16, "SMALLINT"))},
    **{f"{sign}Int{bits}": f"{sign}{name}" for sign in ("", "U") for bits, name in ((32, "INTEGER"), (64, "BIGINT"))},
}
_TEXT_TYPES = ("String", "FixedString", "Enum8", "Enum16", "Nothing")
# A question's text may carry a count for each itemset.
_LIMITS = {"max_query_size": 2**30, "max_ast_elements": 10**8, "max_expanded_ast_elements": 10**8}
_FORMATS = {"FixedString": "string"}
_QUERY = re.compile(r"(\s|--.*)*(SELECT|WITH|DESCRIBE)\b", re.IGNORECASE)


def connect(target: object) -> "ClickHouseEngine":
    if isinstance(target, Client):
        return ClickHouseEngine(target, "ClickHouse", owned=False)
    location = address = str(target)
    arguments: dict[str, Any] = {"dsn": location}
    if not location.startswith("chdb:"):
        url = urls.parse(location, "clickhouse://USER@HOST:8123/DATABASE", "CLICKHOUSE_PASSWORD")
        location, address, options = url.location, url.address, dict(url.options)
        arguments = {"host": url.host, "port": url.port, "username": url.user, "password": url.password or ""}
        arguments |= {"database": next(iter(url.path), None), "secure": options.pop("secure", False)}
        arguments |= {"generic_args": options}
    try:
        client = clickhouse_connect.get_client(**arguments)
    except (ClickHouseError, ImportError) as error:
        raise EngineError(f"Cannot connect to ClickHouse: {_cause(error)}") from None
    engine = ClickHouseEngine(client, location, owned=True)
    engine.address = address
    return engine


class ClickHouseEngine(Engine):
    dialect = CLICKHOUSE

    def __init__(self, client: Client, location: str, owned: bool) -> None:
        self.client = self._handle = client
        self.location, self._owned = location, owned
        self._settings = {**self.dialect.macros.needed_settings, **_LIMITS}
        self._longest_query = _LIMITS["max_query_size"]
        with self._translating(""):
            theirs = client.query(self.dialect.macros.settings(self._settings)).result_rows
        if len(theirs) < len(self._settings):
            raise SqlminerError(f"ClickHouse {client.server_version} is too old. sqlminer is tested on 26.12.")
        if fixed := [name for name, _, is_fixed in theirs if is_fixed]:
            raise UsageError(
                f"This ClickHouse user may not set {fixed[0]} for a query, which mining needs. "
                "A user with readonly = 2 may, and still cannot write."
            )
        if not client.get_client_setting("session_id"):
            # Temporary tables need one.
            self._settings["session_id"] = f"sqlminer-{secrets.token_hex(8)}"
        values = {name: value for name, value, _ in theirs}
        self._their_settings = {name: values[name] for name in self.dialect.macros.needed_settings}
        self._longest_query = int(values["max_query_size"])

    @contextmanager
    def _translating(self, sql: str) -> Iterator[dict[str, Any]]:
        """Yields the settings to send."""
        query_id = f"sqlminer-{secrets.token_hex(8)}"
        # The driver would add that limit to each query, and so cut answers short.
        limit, self.client.query_limit = self.client.query_limit, 0
        # The embedded engine parses a query before it reads the settings that come with it.
        is_long = len(sql.encode()) > self._longest_query - 9999
        try:
            if is_long:
                self.client.set_client_setting("max_query_size", _LIMITS["max_query_size"])
            yield {**self._settings, "query_id": query_id}
        except KeyboardInterrupt:
            # The statement would go on without its client. It keeps its session busy, so this needs another.
            with suppress(ClickHouseError):
                self.client.command(self.dialect.macros.cancel(query_id), settings={"session_id": query_id})
            raise
        except (ClickHouseError, StreamFailureError) as error:
            raise EngineError(f"ClickHouse: {_cause(error)}", sql) from error
        finally:
            self.client.query_limit = limit
            if is_long:
                self.client.set_client_setting("max_query_size", self._longest_query)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with with_tables(self, sql, empty=sql.startswith("DESCRIBE")) as short, self._translating(short) as settings:
            if _QUERY.match(sql):
                return _plain(self.client.query(short, settings=settings, query_formats=_FORMATS).result_rows)
            self.client.command(short, settings=settings)
        return []

    def _batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        with (
            with_tables(self, sql) as short,
            self._translating(short) as settings,
            self.client.query_row_block_stream(short, settings=settings, query_formats=_FORMATS) as blocks,
        ):
            yield from map(_plain, blocks)

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return set_down(self._batches(sql))

    def columns(self, sql: str) -> list[Column]:
        return [_column(name, kind) for name, kind, *_ in self.rows(self.dialect.macros.describe(sql))]

    def as_written(self, relation: str) -> str:
        return str(self.dialect.macros.as_written(relation, self._their_settings))

    def ignored_in_text(self, sql: str, column: str) -> set[str]:
        return set()

    def work_table(self, schema: str, name: str) -> str:
        """With no schema, it is a temporary table."""
        return super().work_table(schema, name) if schema else name

    def export(self, sql: str, folder: Path) -> str:
        # Unlike a text format, Parquet cannot be read if an error cut it short.
        path, columns = folder / "rows.parquet", self.columns(sql)
        with (
            with_tables(self, self.dialect.macros.for_export(sql, columns)) as query,
            self._translating(query) as settings,
            cast(BinaryIO, self.client.raw_stream(query, settings=settings, fmt="Parquet")) as stream,
            path.open("wb") as file,
        ):
            shutil.copyfileobj(stream, file)
        return DUCKDB.render("store/spooled", path=path, columns=columns, format="parquet", empty_is_null=True)

    def close(self) -> None:
        if self._owned:
            self.client.close()


def _plain(rows: Iterable[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """An array cannot be NULL, so an empty one stands for that."""
    return [tuple(None if value == [] else value for value in row) for row in rows]


def _cause(error: Exception) -> str:
    """The server's own words, without the statement that it repeats."""
    if raised := re.search(r"Cannot parse string 'sqlminer: (.*)' as Int64: syntax error", str(error), re.DOTALL):
        return re.sub(r"\\(.)", r"\1", raised[1])
    message = str(error).partition("DB::Exception: ")[2] or str(error)
    return re.split(r"\.? [Ii]n scope |: [Ww]hile (?:execut|process)ing| \(version |\.? Expected one of", message)[0]


def _column(name: str, kind: str) -> Column:
    """What has no equal in DuckDB travels as text."""
    while wrapped := re.fullmatch(r"(Nullable|LowCardinality|Array)\((.*)\)", kind):
        if wrapped[1] == "Array":
            return Column(name, _column(name, wrapped[2]).duckdb_type + "[]")
        kind = wrapped[2]
    base = kind.partition("(")[0]
    if base == "Decimal" and int(re.findall(r"\d+", kind)[0]) <= 38:
        return Column(name, kind.upper())
    if base in _DUCKDB_TYPES:
        return Column(name, _DUCKDB_TYPES[base])
    is_number = base == "Decimal" or "Int" in base[:4]
    return Column(name, "VARCHAR", number_as_text=is_number, foreign=None if base in _TEXT_TYPES else kind)
