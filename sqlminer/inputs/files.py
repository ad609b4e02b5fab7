"""Finds the files that a source names, and opens them as text."""

import glob
import gzip
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TextIO

from sqlminer.engines.open_files import first_bytes, is_duckdb
from sqlminer.model.errors import SqlminerError, did_you_mean

PATH = "sqlminer_path"
"""The column in which a relation over several files has each row's file."""
Format = Literal["text", "parquet", "json", "workbook", "sqlite", "arff"]
_SIGNATURES: dict[bytes, Format] = {
    b"PAR1": "parquet",
    b"SQLite format 3\0": "sqlite",
    b"PK\3\4": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_ENDINGS: dict[str, Format] = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".arff": "arff",
    ".parquet": "parquet",
    ".xlsx": "workbook",
    ".sqlite": "sqlite",
}


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    """What messages call it."""
    encoding: str | None = None

    @cached_property
    def _start(self) -> bytes:
        return first_bytes(self.path)

    @property
    def is_gzip(self) -> bool:
        return self._start.startswith(b"\x1f\x8b")

    @property
    def ending(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def format(self) -> Format:
        start = self._start
        signed = [found for signature, found in _SIGNATURES.items() if start.startswith(signature)]
        unnamed: Format = (
            "json" if not self.ending and start.startswith((b'{"', b"[{", b"[[", b'["', b"[\n")) else "text"
        )
        return signed[0] if signed else _ENDINGS.get(self.ending, unnamed)

    @property
    def pattern(self) -> str:
        """The path as DuckDB needs it, which takes [ and * for wildcards."""
        return glob.escape(str(self.path.absolute()))

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        encoding = self.encoding or "utf-8"
        try:
            with (gzip.open if self.is_gzip else open)(self.path, "rt", encoding=encoding, newline="") as text:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
        except UnicodeError as error:
            raise self.unreadable() from error
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise SqlminerError(f"{self.name} is a damaged gzip file ({error}). Get a new copy.") from error

    def unreadable(self) -> SqlminerError:
        """Why the file does not decode: it is binary, or text in another encoding."""
        with (gzip.open if self.is_gzip else open)(self.path, "rb") as file:
            start = file.read(1024)
        fewer, more = sorted(start[parity::2].count(0) for parity in (0, 1))
        utf16 = start.startswith((b"\xff\xfe", b"\xfe\xff")) or more > 10 * fewer + len(start) // 4
        if not utf16 and len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 2:
            return SqlminerError(
                f"{self.name} is not in a format that sqlminer reads. "
                "If it is compressed, unpack it; otherwise save it as CSV or Parquet."
            )
        return SqlminerError(
            f"{self.name} is not {self.encoding or 'utf-8'} text. Say what it is with --encoding, "
            "such as cp1252 (Western Windows), utf-16 or gbk."
        )

    def as_utf8(self, target: Path) -> "File":
        """A plain UTF-8 copy, for DuckDB to read."""
        with self.open() as text, target.open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(text, copy)
        return File(target, self.name)


def is_stream(source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    return str(source) in ("-", "/dev/stdin") or Path(source).is_fifo() or Path(source).is_char_device()


def matching_files(name: str | os.PathLike[str]) -> list[Path]:
    """The file of this name, or else those of this glob."""
    matches = [name] if Path(name).exists() else sorted(glob.glob(os.fspath(name), recursive=True))  # noqa: PTH207
    return [Path(match) for match in matches if Path(match).is_file()]


def find_files(source: str, encoding: str | None, scratch: Path) -> list[File]:
    """The file, the files of a glob, or a copy of a stream, which can be read only once."""
    path = Path(source).expanduser()
    if is_stream(source):
        copy = scratch / "stream"
        with (
            copy.open("wb") as file,
            nullcontext(sys.stdin.buffer) if source == "-" else path.open("rb") as stream,
        ):
            shutil.copyfileobj(stream, file)
        return [File(copy, "standard input" if source == "-" else source, encoding)]
    if path.is_dir():
        raise SqlminerError(f"{source} is a folder. Name its files with a glob, such as '{path / '*.csv'}'.")
    files = [File(match, str(match), encoding) for match in matching_files(path)]
    if not files:
        near = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
        raise SqlminerError(f"No file matches {source}." if "*" in source else f"There is no file {source}.{near}")
    if database := next((file for file in files if is_duckdb(file.path)), None):
        raise SqlminerError(
            f"{database.name} is a DuckDB database, not a data file. Name one of its tables, or narrow the glob."
        )
    if other := next((file for file in files if file.format != files[0].format), None):
        raise SqlminerError(f"{files[0].name} and {other.name} differ in format. Narrow the glob.")
    return files
