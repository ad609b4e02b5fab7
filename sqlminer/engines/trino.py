"""Trino, through its own DB-API client."""

import json
import re
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from getpass import getuser
from pathlib import Path
from typing import Any

from trino import dbapi, exceptions
from trino.auth import BasicAuthentication

from sqlminer.engines import urls
from sqlminer.engines.base import Column, Engine, set_down, spool_json
from sqlminer.engines.dialects import TRINO
from sqlminer.engines.shared_parts import discard, table_of, with_tables
from sqlminer.engines.spool import Spool
from sqlminer.model.errors import EngineError, UsageError

_SAME_IN_DUCKDB = re.compile(r"boolean|tinyint|smallint|integer|bigint|double|decimal\(.*|date|uuid")
_FORM = "trino://USER@HOST:8080/CATALOG/SCHEMA"
_NEEDS = ". Mining, and a long question, need to make tables in --schema; with --db FILE, SELECT is enough."


def connect(target: object) -> "TrinoEngine":
    if isinstance(target, dbapi.Connection):
        return TrinoEngine(target, owned=False)
    url = urls.parse(str(target), _FORM, "TRINO_PASSWORD")
    options, user = dict(url.options), url.user or getuser()
    scheme = options.pop("http_scheme", "https" if url.password or url.port in (443, 8443) else "http")
    verify = options.pop("verify", "true")
    if options or len(url.path) > 2:
        raise UsageError(f"A Trino URL is {_FORM}, with http_scheme or verify. For more, pass a connection in Python.")
    if url.password and scheme != "https":
        raise UsageError("Trino takes a password only over https.")
    catalog, schema, *_ = *url.path, None, None
    engine = TrinoEngine(
        dbapi.Connection(
            url.host,
            url.port,
            user,
            source="sqlminer",
            http_scheme=scheme,
            auth=BasicAuthentication(user, url.password) if url.password else None,
            verify={"true": True, "false": False}.get(verify.lower(), verify),
            catalog=catalog,
            schema=schema,
        ),
        owned=True,
    )
    engine.address = url.address
    return engine


class TrinoEngine(Engine):
    dialect = TRINO

    def __init__(self, connection: dbapi.Connection, owned: bool) -> None:
        self.connection = self._handle = connection
        self._owned, self.home = owned, connection.schema
        self._kept: list[Callable[[], object]] = []
        if not connection.catalog:
            raise UsageError(f"Say which of Trino's catalogs to use, as in {_FORM}.")
        path = list(filter(None, (connection.catalog, connection.schema)))
        self.location = urls.Url("trino", connection.user, None, connection.host, connection.port, path, {}).location

    @contextmanager
    def _executed(self, sql: str) -> Iterator[Any]:
        cursor = self.connection.cursor(legacy_primitive_types=False)
        try:
            try:
                yield cursor.execute(sql)
            except KeyboardInterrupt:
                cursor.cancel()
                raise
        except exceptions.TrinoQueryError as error:
            cause = re.sub(r"^line \d+:\d+: ", "", error.message)
            raise EngineError(f"Trino: {cause}{_NEEDS * (error.error_name == 'PERMISSION_DENIED')}", sql) from error
        except (exceptions.Error, exceptions.HttpError, OSError) as error:
            raise EngineError(f"Cannot reach Trino at {self.location}: {error}", sql) from error

    def _batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        with with_tables(self, sql) as short, self._executed(short) as cursor:
            while batch := cursor.fetchmany(20_000):
                yield list(map(tuple, batch))

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return [row for batch in self._batches(sql) for row in batch]

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        return set_down(self._batches(sql))

    def columns(self, sql: str) -> list[Column]:
        with self._executed(self.render("query/ordered", query=sql, order=None, limit=0)) as cursor:
            cursor.fetchall()
            return [_column(each.name, each.type_code) for each in cursor.description]

    def ignored_in_text(self, sql: str, column: str) -> set[str]:
        return set()

    def private_schema(self) -> str | None:
        return self.home

    def keep(self, sql: str, spool: Spool) -> str:
        # A statement may have only a million characters, so it cannot carry the rows.
        table = table_of(self, sql)
        self._kept.append(weakref.finalize(spool, discard, self, table))
        return self.render("query/all", table=table)

    def export(self, sql: str, folder: Path) -> str:
        columns = self.columns(sql)
        keys, encode = [f"c{place}" for place in range(len(columns))], json.JSONEncoder(default=str).encode
        lines = (
            "".join(encode(dict(zip(keys, row, strict=True))) + "\n" for row in batch).encode()
            for batch in self._batches(sql)
        )
        return spool_json(lines, columns, folder)

    def close(self) -> None:
        for discard_table in self._kept:
            discard_table()
        if self._owned:
            self.connection.close()  # type: ignore[no-untyped-call]


def _column(name: str, kind: str) -> Column:
    """What has no equal in DuckDB travels as text."""
    if element := re.fullmatch(r"array\((.*)\)", kind):
        return Column(name, _column(name, element[1]).duckdb_type + "[]")
    if kind.startswith("timestamp"):
        return Column(name, "TIMESTAMPTZ" if kind.endswith("zone") else "TIMESTAMP")
    if kind == "real" or _SAME_IN_DUCKDB.fullmatch(kind):
        return Column(name, kind.upper().replace("REAL", "FLOAT"))
    is_text = kind.startswith(("varchar", "char", "unknown"))
    return Column(name, "VARCHAR", foreign=None if is_text else kind, padded=kind.startswith("char"))
