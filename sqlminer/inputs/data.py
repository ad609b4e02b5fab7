"""Reads everything that is not already in a database, by way of DuckDB."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import cast

from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.errors import SqlminerError
from sqlminer.inputs import formats, objects
from sqlminer.inputs.database import from_relation
from sqlminer.inputs.files import File, Format, find_files
from sqlminer.inputs.inference import infer
from sqlminer.inputs.json_files import json_relation
from sqlminer.inputs.layouts import lay_out, rows_of, sample_of
from sqlminer.inputs.names import unique_names
from sqlminer.inputs.reading import Reading, Transactions
from sqlminer.inputs.spellings import tidy
from sqlminer.inputs.text import Text
from sqlminer.workspace import Workspace

# What each format is called, and the flags that mean nothing for it.
_FORMATS: dict[Format, tuple[str, ...]] = {
    "text": ("a text file", "table", "query", "sheet"),
    "workbook": ("a workbook", "table", "query", "encoding"),
    "parquet": ("a Parquet file", "table", "query", "sheet", "header", "encoding"),
    "json": ("a JSON file", "table", "query", "sheet", "header"),
    "arff": ("an ARFF file", "table", "query", "sheet", "header"),
    "sqlite": ("a SQLite file", "sheet", "header", "encoding"),
}


@contextmanager
def from_data(work: Workspace, source: object, reading: Reading) -> Iterator[Transactions]:
    """Read a file, a glob, "-", a data frame or baskets. The query is good only inside the block."""
    engine = cast(DuckDBEngine, work.engine)
    with engine.session(), engine.scratch() as scratch:
        if not isinstance(source, str | os.PathLike):
            reading.refuse("data in memory", "table", "query", "sheet", "header", "encoding")
            if objects.is_frame(source):
                with objects.from_frame(engine, source, reading) as transactions:
                    yield transactions
            else:
                yield objects.from_baskets(engine, source, reading, scratch)
            return
        with _files(source, reading.encoding, scratch) as files:
            reading.refuse(*_FORMATS[files[0].format])
            if files[0].format in ("text", "workbook"):
                text = Text(engine, files, reading, scratch)
                with text.explaining_faults():
                    yield text.transactions()
            else:
                with formats.naming_faults(files):
                    yield _from_typed(engine, files, reading, scratch)


@contextmanager
def lookup_table(work: Workspace, path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[str]:
    """A query over a small file with a header, such as a hierarchy. Text stays text."""
    engine, reading = work.engine, Reading(layout="table", header=True, encoding=encoding)
    with engine.session(), engine.scratch() as scratch, _files(path, encoding, scratch) as files:
        if files[0].format in ("text", "workbook"):
            text = Text(engine, files, reading, scratch)
            with text.explaining_faults():
                yield text.lookup()
        else:
            with formats.naming_faults(files):
                yield rows_of(engine, _relation(engine, files, reading, scratch)[0])


@contextmanager
def _files(source: str | os.PathLike[str], encoding: str | None, scratch: Path) -> Iterator[list[File]]:
    try:
        files = find_files(os.fspath(source), encoding, scratch)
    except OSError as error:
        raise SqlminerError(f"Cannot read {error.filename or source}: {error.strerror}.") from error
    if not any(file.path.stat().st_size for file in files):
        raise SqlminerError(f"{files[0].name} is empty, so there are no transactions to mine.")
    yield files


def _relation(engine: Engine, files: list[File], reading: Reading, scratch: Path) -> tuple[str, str | None]:
    first = files[0]
    if first.format == "parquet":
        return formats.parquet_relation(engine, files), None
    if first.format == "json":
        return json_relation(engine, files, reading, scratch), None
    if len(files) > 1:
        raise SqlminerError(f"The glob matches {len(files)} files, but {_FORMATS[first.format][0]} is read alone.")
    if first.format == "arff":
        return formats.arff_relation(first, scratch), None
    return formats.sqlite_relation(engine, first, reading, scratch)


def _from_typed(engine: Engine, files: list[File], reading: Reading, scratch: Path) -> Transactions:
    relation, table = _relation(engine, files, reading, scratch)
    if files[0].format in ("parquet", "sqlite"):
        return replace(from_relation(engine, relation, reading), table=table)
    sample = sample_of(engine, relation)
    sample.usual_layout = "table" if files[0].format == "arff" else None
    sample.has_names = [column.name for column in sample.columns] != unique_names((), len(sample.columns))
    plan, columns = infer(sample, reading), sample.columns
    if files[0].format == "json":
        relation, columns, plan = tidy(engine, relation, sample, plan, reading, columns)
    return lay_out(engine, relation, columns, plan, reading)
