"""Reads everything that is not already in a database, by way of DuckDB."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import duckdb
from attrs import evolve

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.driver import Driver
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.files import File, Format, find_files, is_stream, matching_files
from sqlminer.inputs.first_lines import filled_down
from sqlminer.inputs.inference import infer
from sqlminer.inputs.layouts import file_columns, kept, lay_out, rows_of, sample_of, with_files
from sqlminer.inputs.mending import mended
from sqlminer.inputs.names import listed
from sqlminer.inputs.spellings import all_typed, tidy
from sqlminer.inputs.text import Text
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.errors import EngineError, SqlminerError
from sqlminer.model.reading import FileFormat, Reading
from sqlminer.model.source_files import SourceFiles
from sqlminer.sources import fetching, formats, frames, objects, streams
from sqlminer.sources.database import checked_subquery, from_columns, from_relation, unterminated
from sqlminer.sources.json_files import json_relation

_Read = TypeVar("_Read")
_Noted = tuple[str, list[str]]
"""SQL, and notes for the summary."""

# What each format is called, and the flags that mean nothing for it.
_FORMATS: dict[Format, tuple[str, ...]] = {
    "text": ("a text file", "table", "sheet"),
    "workbook": ("a workbook", "table", "encoding"),
    "parquet": ("a Parquet file", "table", "sheet", "header", "encoding"),
    "json": ("a JSON file", "table", "sheet", "header"),
    "arff": ("an ARFF file", "table", "sheet", "header"),
    "sqlite": ("a SQLite file", "sheet", "header", "encoding"),
}


def load(work: Workspace, source: object, reading: Reading) -> Transactions:
    """Read a file, a glob, "-", a driver or a Python object into the working table `transactions`."""
    engine = cast(DuckDBEngine, work.engine)
    with engine.session(), engine.scratch() as scratch:
        if isinstance(source, Driver):
            return fetching.fetch(work, source, reading, scratch)
        if not isinstance(source, str | os.PathLike):
            reading.refuse("data in memory", "table", "query", "sheet", "header", "encoding")
            with objects.from_object(engine, source, reading, scratch) as found:
                return mended(work, kept(work, found), reading, files=[])
        reading.refuse("a file", "columns")
        files = _files(source, reading.encoding, scratch)
        format = files[0].format
        reading.refuse(*_FORMATS[format])
        if reading.query is not None and format != "sqlite":
            found = kept(work, _queried(work, files, reading, scratch))
            work.drop("file")
        elif format in ("text", "workbook"):
            found = _as_text(work, files, reading, scratch, lambda text: kept(work, text.transactions()))
        else:
            with formats.naming_faults(files):
                found = kept(work, _from_typed(work, files, reading, scratch))
        # A database's items are its values, under its own equality.
        return mended(work, found, reading, files=[] if format == "sqlite" else files)


def _queried(work: Workspace, files: list[File], reading: Reading, scratch: Path) -> Transactions:
    """What a query gives that reads the files as the table `source`."""
    engine = cast(DuckDBEngine, work.engine)
    # The other flags are about the query's columns, and say nothing of the file's.
    of_file = evolve(reading.only(FileFormat).only(Reading), layout=None, true=(), query=reading.query)
    table, notes = _stored(work, "file", files, of_file, scratch, Text.table)
    if files[0].format == "json":
        table = work.create("file", rows_of(engine, all_typed(engine, table, sample_of(engine, table))))
    columns = listed([column.name for column in engine.columns(rows_of(engine, table))])
    query = engine.render("load/queried", table=table, query=unterminated(reading.query or ""))
    relation = checked_subquery(engine, query, f"\nThe file is the table source, with the columns {columns}.")
    found = from_relation(engine, relation, reading if reading.layout == "list" else evolve(reading, delimiter=None))
    return replace(found, notes=(*notes, *found.notes))


def _stored(
    work: Workspace, name: str, files: list[File], reading: Reading, scratch: Path, query: Callable[[Text], _Noted]
) -> _Noted:
    """Makes a working table of the files' rows and columns. `query` reads them if they are text."""

    def create(text: Text) -> _Noted:
        sql, notes = query(text)
        return work.create(name, sql), notes

    if files[0].format in ("text", "workbook"):
        return _as_text(work, files, reading, scratch, create)
    with formats.naming_faults(files):
        relation = _relation(work.engine, files, reading, scratch)[0]
        added = file_columns(sample_of(work.engine, relation).with_filename(reading))
        return work.create(name, rows_of(work.engine, _with_files(work.engine, relation, files, added))), []


def _as_text(
    work: Workspace, files: list[File], reading: Reading, scratch: Path, read: Callable[[Text], _Read]
) -> _Read:
    """DuckDB is fast, and refuses what is untidy. Python then reads that, or names the line at fault.

    DuckDB's lenient mode is no way round: after a stray quote, it drops rows without a word."""
    if not cast(DuckDBEngine, work.engine).in_transaction():  # A refusal would abort it.
        try:
            return read(Text(work, files, reading, scratch, by_duckdb=True))
        except EngineError as error:
            if not isinstance(error.__cause__, duckdb.InvalidInputException | duckdb.IOException):
                raise
    return read(Text(work, files, reading, scratch, by_duckdb=False))


def files_of(source: object) -> SourceFiles:
    """The files that reading a source reads. A pipe, an iterator or a lazy frame may have any file behind it."""
    if isinstance(source, str | os.PathLike) and not is_stream(source):
        return SourceFiles.of(matching_files(source))
    is_lazy = frames.is_lazy(source) or (streams.is_arrow(source) and not frames.is_frame(source))
    return SourceFiles(incomplete=is_stream(source) or isinstance(source, Iterator) or is_lazy)


def load_lookup(work: Workspace, source: object, encoding: str | None = None, column: str = "value") -> str:
    """Read a small file with a header, a frame, or a dict whose values are called `column`, into the table `lookup`."""
    engine, reading = cast(DuckDBEngine, work.engine), Reading(layout="table", header=True, encoding=encoding)
    with engine.session(), engine.scratch() as scratch:
        if isinstance(source, fetching.DriverTable):
            return work.create("lookup", rows_of(engine, source.relation(scratch)))
        if not isinstance(source, str | os.PathLike):
            with objects.lookup(engine, source, column, scratch) as relation:
                return work.create("lookup", rows_of(engine, relation))
        return _stored(work, "lookup", _files(source, encoding, scratch), reading, scratch, Text.lookup)[0]


def _files(source: str | os.PathLike[str], encoding: str | None, scratch: Path) -> list[File]:
    try:
        files = find_files(os.fspath(source), encoding, scratch)
    except OSError as error:
        raise SqlminerError(f"Cannot read {error.filename or source}: {error.strerror}.") from error
    if not any(file.path.stat().st_size for file in files):
        raise SqlminerError(f"{files[0].name} is empty, so there are no transactions to mine.")

    def needs_copy(file: File) -> bool:
        """DuckDB reads only UTF-8, and no JSON with a byte-order mark. The end of packed text cannot be looked at."""
        return file.format == "json" or (file.format == "text" and (bool(file.encoding) or file.is_gzip))

    return [file.as_utf8(scratch / f"{index}.copy") if needs_copy(file) else file for index, file in enumerate(files)]


def _relation(engine: Engine, files: list[File], reading: Reading, scratch: Path) -> tuple[str, str | None]:
    first = files[0]
    if first.format == "parquet":
        return formats.parquet_relation(engine, files)[0], None
    if first.format == "json":
        return json_relation(engine, files, reading), None
    if len(files) > 1:
        raise SqlminerError(f"The glob matches {len(files)} files, but {_FORMATS[first.format][0]} is read alone.")
    if first.format == "arff":
        return formats.arff_relation(first, scratch), None
    return formats.sqlite_relation(engine, first, reading, scratch)


def _with_files(engine: Engine, relation: str, files: list[File], added: list[Column]) -> str:
    return with_files(engine, relation, files, [file.path for file in files], added)


def _from_typed(work: Workspace, files: list[File], reading: Reading, scratch: Path) -> Transactions:
    engine, format, table = work.engine, files[0].format, None
    if format == "parquet":
        relation, folders = formats.parquet_relation(engine, files)
        reading = evolve(reading, skip_column=(*reading.skip_column, *folders))
    else:
        relation, table = _relation(engine, files, reading, scratch)
    own = sample_of(engine, relation)
    sample = replace(own, usual_layout="table" if format == "arff" else None).with_filename(reading)
    plan = infer(sample, reading)
    added = file_columns(sample, len(files), plan)
    relation, columns = _with_files(engine, relation, files, added), [*own.columns, *added]
    if format == "json":
        relation, columns = tidy(engine, relation, sample, plan, reading, own.columns, added)
    if format != "sqlite":
        relation, notes = filled_down(work, relation, sample, plan, reading)
        plan = replace(plan, notes=(*notes, *plan.notes))
    if format == "json":
        return lay_out(engine, relation, columns, plan, reading)
    return replace(from_columns(engine, relation, columns, plan, reading), table=table)
