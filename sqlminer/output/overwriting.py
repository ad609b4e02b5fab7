"""Decides which files an answer may replace: never a database, and nothing that rows were read from."""

import os
import re
import zipfile
from pathlib import Path

from sqlminer.engines import open_files
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.source_files import SourceFiles

_JOURNAL = re.compile(r"(\.wal|-wal|-shm|-journal)$")
# The column names, or the maker's name, that an answer has near its start; in Parquet, near its end.
_ANSWER = re.compile(
    rb"\A[\[\]\s]*\Z|lhs.+rhs.+confidence|(items|item_1).+count.+support|joined.+pruned|graphml\.graphdrawing"
    rb'|name="sqlminer"|<title>What goes together|<dc:creator>sqlminer<',
    re.DOTALL,
)
_ENDS = 1024


def check_target(path: Path, sources: SourceFiles | None = None) -> None:
    """Refuse a file that cannot be written, or that holds data."""
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise SqlminerError(
            f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}."
        )
    if reason := _why_kept(path, sources or SourceFiles()):
        raise UsageError(f"{path} {reason}, and is not overwritten. Give -o another file.")


def _why_kept(path: Path, sources: SourceFiles) -> str | None:
    if open_files.is_database(path) or open_files.is_database(path.parent / _JOURNAL.sub("", path.name)):
        return "is a database"
    if not path.is_file():
        return None
    # A source that is no longer where it was may have been moved here, with its folder.
    if any(path.samefile(source) if source.exists() else path.name == source.name for source in sources.paths):
        return "is a source of rows"
    # Replacing a file takes only the right to write to its folder.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        return "is read-only"
    if sources.incomplete and not _is_an_answer(path):
        return "may be the source, since the rows came by a pipe, an iterator or a path that SQL works out"
    return None


def _is_an_answer(path: Path) -> bool:
    if zipfile.is_zipfile(path):
        # A workbook keeps its maker's name in a part of its own.
        properties = zipfile.Path(path, "docProps/core.xml")
        return properties.exists() and _ANSWER.search(properties.read_bytes()) is not None
    with path.open("rb") as file:
        text = file.read(_ENDS)
        if text.startswith(b"PAR1"):
            # The footer starts with the column names, and ends with its own length.
            file.seek(-8, os.SEEK_END)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), os.SEEK_END)
            text = file.read(_ENDS)
    return _ANSWER.search(text) is not None
