"""Writes a result to a file or a stream."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import BinaryIO

from sqlminer.model.arguments import expanded, one_of
from sqlminer.model.errors import SqlminerError, UsageError, import_extra
from sqlminer.model.source_files import SourceFiles
from sqlminer.output import display, interchange
from sqlminer.output.overwriting import check_target
from sqlminer.output.rows import Rows

FORMATS = ("table", "csv", "json", "jsonl", "parquet", "xlsx", "graphml", "pmml")
_ENDINGS = {".txt": "table", ".ndjson": "jsonl"} | {f".{format}": format for format in FORMATS[1:]}


def format_for(path: Path, format: str | None) -> str:
    if format is None and path.suffix.lower() not in _ENDINGS:
        raise UsageError(f"The ending of {path} names no format. Use {', '.join(_ENDINGS)}, or give --format.")
    return writable(format or _ENDINGS[path.suffix.lower()])


def writable(format: str) -> str:
    """The format, if it is known and what it needs is installed."""
    if format == "xlsx":
        _workbook()
    return one_of(format, FORMATS, "--format")


def _workbook() -> ModuleType:
    return import_extra("sqlminer.output.workbook", "xlsx")


@contextmanager
def replacing(path: Path, sources: SourceFiles | None = None) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only when it is complete."""
    check_target(path, sources)
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe cannot be replaced.
            with path.open("wb") as stream, _streaming(stream) as draft:
                yield draft
            return
        path = path.resolve()
        with TemporaryDirectory(prefix=f".{path.name[:100]}.", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            yield draft
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SqlminerError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def _streaming(stream: BinaryIO) -> Iterator[Path]:
    with TemporaryDirectory(prefix="sqlminer-") as folder:
        draft = Path(folder, "draft")
        yield draft
        with draft.open("rb") as file:
            shutil.copyfileobj(file, stream)
        stream.flush()


def write(result: Rows, target: str | PathLike[str] | BinaryIO, format: str | None) -> None:
    if isinstance(target, str | PathLike):
        path = Path(expanded(target))
        format = format_for(path, format)
        destination = replacing(path, result.source_files() if path.exists() else None)
    else:
        format = writable(format or "csv")
        destination = _streaming(target)
    with destination as draft:
        if format == "table":
            draft.write_text(display.text(result, display.UNLIMITED_WIDTH) + "\n", encoding="utf-8")
        elif format == "xlsx":
            _workbook().write(result, draft)
        elif format in ("graphml", "pmml"):
            interchange.write(result, draft, format)
        else:
            with result.in_duckdb() as (engine, sql):
                [(result.written,)] = engine.ask(
                    "query/export", query=sql, columns=engine.columns(sql), path=draft, format=format
                )
