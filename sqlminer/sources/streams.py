"""Sets down rows that can be read only once, a batch at a time: those of a cursor or of an Arrow stream."""

import glob
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from duckdb import DuckDBPyRelation

from sqlminer.engines.base import Engine
from sqlminer.engines.dialects import DUCKDB
from sqlminer.engines.driver import plain_rows
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.inputs.spool import batch_size, decimal_type, spool_table
from sqlminer.model.errors import EngineError, SqlminerError, UsageError
from sqlminer.model.libraries import is_a

Progress = Callable[[int], object] | None


@dataclass
class _Stream:
    """DuckDB takes a relation of another connection only as a plain stream."""

    source: Any

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.source.__arrow_c_stream__(requested_schema)


def is_cursor(source: object) -> bool:
    return hasattr(type(source), "fetchmany") and not is_arrow(source) and hasattr(source, "description")


def is_arrow(source: object) -> bool:
    # A column of pandas or Polars is a stream too, but is read as a list of baskets.
    is_column = type(source).__name__ in ("Series", "ChunkedArray")
    return hasattr(type(source), "__arrow_c_stream__") and not is_column


def gives_arrow(cursor: object) -> bool:
    """As ADBC's cursors do."""
    return is_cursor(cursor) and hasattr(cursor, "fetch_record_batch")


@contextmanager
def whole_or_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Drivers share no class of errors.
        if isinstance(error, SqlminerError) and not isinstance(error, EngineError):
            raise
        cause = str(error).partition(". Detail: Python exception")[0]
        raise EngineError(f"The rows stopped coming, so nothing was mined: {cause}") from error


@whole_or_error()
def from_stream(source: Any, scratch: Path, progress: Progress = None) -> str:
    """A relation over all the rows."""
    folder = Path(mkdtemp(dir=scratch))
    if gives_arrow(source):
        relation = _from_arrow(arrow_batches(source, progress), folder)
        with closing(MemoryEngine()) as local:
            return with_numbers(local, relation, source)
    if is_cursor(source):
        return _from_cursor(source, folder, progress)
    if is_a(source, "ibis", "Table"):
        # As a stream, it would first take all the rows into memory.
        source.to_parquet(path := folder / "rows.parquet")
        return DUCKDB.render("load/parquet", paths=[glob.escape(str(path))], added=(), by_folder=False)
    return _from_arrow(source, folder)


def _from_cursor(cursor: Any, folder: Path, progress: Progress) -> str:
    # Some cursors describe their columns only once they have fetched.
    first = cursor.fetchmany(1) if cursor.description or getattr(cursor, "name", None) else None
    if cursor.description is None:
        raise UsageError("The cursor has no rows to mine. Execute a SELECT on it first.")
    header = [column[0] for column in cursor.description]

    def batches() -> Iterator[Sequence[Sequence[object]]]:
        batch, fetched = first, 0
        while batch:
            yield plain_rows(batch)
            fetched += len(batch)
            if progress:
                progress(fetched)
            batch = cursor.fetchmany(batch_size(len(header)))

    return spool_table(header, batches(), folder / "rows.jsonl")


def arrow_batches(cursor: Any, progress: Progress) -> Any:
    import pyarrow

    reader = cursor.fetch_record_batch()

    def batches() -> Iterator[Any]:
        fetched = 0
        for batch in reader:
            fetched += batch.num_rows
            if progress:
                progress(fetched)
            yield batch

    return pyarrow.RecordBatchReader.from_batches(reader.schema, batches())


def with_numbers(engine: Engine, relation: str, cursor: Any) -> str:
    """ADBC gives PostgreSQL's numeric as text, since Arrow has no number of any size."""
    types = {}
    for name, kind, *_ in cursor.description:
        if getattr(kind, "type_name", None) == "numeric":
            [(whole_digits, scale)] = engine.ask("load/decimal_places", relation=relation, column=name)
            types[name] = decimal_type(whole_digits, scale)
    return engine.render("load/retyped", relation=relation, types=types) if types else relation


def _from_arrow(source: Any, folder: Path) -> str:
    """The stream may come from the connection that will mine, so another one reads it."""
    with closing(MemoryEngine()) as local:
        with local.translating() as connection:
            connection.register("stream", _Stream(source) if isinstance(source, DuckDBPyRelation) else source)
        return local.render("load/subquery", query=local.export(local.render("query/all", table="stream"), folder))
