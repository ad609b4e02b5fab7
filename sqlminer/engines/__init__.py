"""Finds the engine for a path, a URL or a caller's connection."""

import re
from os import PathLike
from pathlib import Path
from typing import cast

from duckdb import DuckDBPyConnection

from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.duckdb_file import FileEngine, is_duckdb_file
from sqlminer.errors import UsageError, import_extra

_URL_OR_LIBPQ_KEYWORDS = re.compile(r"[\w+.:-]+://|\s*(\w+ *=.*\s)?(password|dbname) *=|host *=\S+\s+\w+ *=")
_DUCKDB_ENDINGS = (".duckdb", ".ddb")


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
    if isinstance(target, str | PathLike):
        path = Path(target)
        if path.suffix.lower() in _DUCKDB_ENDINGS or is_duckdb_file(path):
            return FileEngine(path, writable=writable, threads=threads, memory_limit=memory_limit)
    return None


def _warehouse(target: object) -> str | None:
    if not is_address(target):
        packages = {kind.__module__.partition(".")[0]: kind.__name__ for kind in reversed(type(target).__mro__)}
        return "postgres" if "psycopg" in packages else "spark" if packages.get("pyspark") == "SparkSession" else None
    scheme, is_url, _ = str(target).partition("://")
    if scheme == "sc":
        return "spark"
    if scheme in ("postgresql", "postgres") or not is_url:
        return "postgres"
    raise UsageError("sqlminer connects to postgresql:// and sc:// URLs only. Download a file before mining it.")
