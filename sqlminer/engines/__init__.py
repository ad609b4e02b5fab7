"""Finds the engine for a path, a URL or a caller's connection."""

import re
from os import PathLike
from pathlib import Path
from typing import cast

from duckdb import DuckDBPyConnection

from sqlminer.engines.base import Engine
from sqlminer.engines.driver import Driver, is_driver
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.duckdb_file import FileEngine
from sqlminer.engines.open_files import is_duckdb
from sqlminer.model.errors import UsageError, import_extra
from sqlminer.model.libraries import is_a

_URL_OR_LIBPQ_KEYWORDS = re.compile(r"[\w+.:-]+://|\s*(\w+ *=.*\s)?(password|dbname) *=|host *=\S+\s+\w+ *=")
_CONNECTIONS = {
    ("psycopg", "BaseConnection"): "postgres",
    ("pyspark", "SparkSession"): "spark",
    ("clickhouse_connect", "Client"): "clickhouse",
    ("trino", "Connection"): "trino",
}
_SCHEMES = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "sc": "spark",
    "clickhouse": "clickhouse",
    "chdb": "clickhouse",
    "trino": "trino",
}


def is_address(target: object) -> bool:
    """Whether this names a server. Such text may hold a password, so it is never repeated."""
    return isinstance(target, str) and _URL_OR_LIBPQ_KEYWORDS.match(target) is not None


def connect(
    target: object, *, writable: bool = False, threads: int | None = None, memory_limit: str | None = None
) -> Engine | None:
    """The engine of a database, or None if `target` is something else, such as a data file or a frame."""
    if isinstance(target, DuckDBPyConnection):
        return DuckDBEngine(target, threads, memory_limit)
    if extra := _warehouse(target):
        if threads or memory_limit:
            raise UsageError(
                "--threads and --memory-limit are for mining in DuckDB. A warehouse keeps its own settings."
            )
        return cast(Engine, import_extra(f"sqlminer.engines.{extra}", extra).connect(target))
    if is_address(target) or is_driver(target):
        raise UsageError(
            f"Runs are kept only in DuckDB, or at a URL that starts with one of {', '.join(_SCHEMES)}. "
            "One that was mined from another database is in the DuckDB file that --db named."
        )
    if isinstance(target, str | PathLike) and is_duckdb(Path(target)):
        return FileEngine(database_path(target), writable=writable, threads=threads, memory_limit=memory_limit)
    return None


def database_path(name: str | PathLike[str]) -> Path:
    """The path of a DuckDB file. To DuckDB, a name such as md:shop means a database that is somewhere else."""
    if isinstance(name, str) and (prefix := re.match(r":memory:|[A-Za-z]\w+:", name)) and not Path(name).exists():
        raise UsageError(
            f"sqlminer does not open {prefix[0]} databases by name. In Python, pass a connection to it. "
            "For a local file with such a name, put ./ before it."
        )
    return Path(name)


def driver_for(source: object) -> Driver | None:
    """How to fetch rows from a database that sqlminer cannot mine in, if that is what `source` is."""
    is_own = isinstance(source, DuckDBPyConnection) or _warehouse(source)
    return Driver(source) if not is_own and (is_address(source) or is_driver(source)) else None


def _warehouse(target: object) -> str | None:
    if not is_address(target):
        return next((extra for kind, extra in _CONNECTIONS.items() if is_a(target, *kind)), None)
    scheme, is_url, _ = str(target).partition("://")
    return _SCHEMES.get(scheme) if is_url else "postgres"
