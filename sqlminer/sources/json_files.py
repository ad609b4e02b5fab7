"""Finds the rows in JSON files: records, baskets or arrays of cells, perhaps inside a wrapper."""

import re

from sqlminer.engines.base import Column, Engine
from sqlminer.inputs.files import PATH, File
from sqlminer.inputs.layouts import rows_of
from sqlminer.inputs.names import unique_names
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Reading

# The types that DuckDB gives to strings, by their looks.
_GUESSED = re.compile(r"\b(DATE|TIME\w*( WITH TIME ZONE)?|UUID)(?=[\[,)]|$)")


def json_relation(engine: Engine, files: list[File], reading: Reading) -> str:
    """The `files` have no byte-order mark, which DuckDB's JSON reader refuses."""
    relation, has_path = _as_written(engine, [file.pattern for file in files]), len(files) > 1
    columns = _columns(engine, relation)
    nested = [column for column in columns if re.search(r"(\)|\])\[\]$", column.duckdb_type)]
    header: list[str] = []
    if len(nested) == 1 and engine.count(rows_of(engine, relation)) == len(files):
        header = _header(engine, relation, columns)
        depth = 2 if nested[0].duckdb_type.endswith(")[]") else 1
        relation = engine.render("load/json", relation=relation, wrapper=nested[0].name, depth=depth, has_path=has_path)
        columns = _columns(engine, relation)
    elif sum(column.kind == "list" for column in columns) > 1 and engine.count(rows_of(engine, relation)) == 1:
        raise SqlminerError(
            f"{files[0].name} is one object with several arrays. Save it as an array of records or baskets."
        )
    bare = columns[0].name == "json" or bool(nested and columns[0].name == "items")
    if bare and [column.kind for column in columns] == ["list"] and (header or reading.layout != "list"):
        relation = _spread(engine, relation, columns[0], header, has_path)
    columns = engine.columns(rows_of(engine, relation))
    return engine.render("load/json", relation=relation, wrapper=None, columns=columns)


def _columns(engine: Engine, relation: str) -> list[Column]:
    return [column for column in engine.columns(rows_of(engine, relation)) if column.name != PATH]


def _as_written(engine: Engine, paths: list[str]) -> str:
    """The files with every string as text, so that "10-11-12" is no date."""
    relation = engine.render("load/json", paths=paths, types=None, relation=None, wrapper=None, columns=())
    guessed = {column.name: column.duckdb_type for column in _columns(engine, relation)}
    types = {name: _GUESSED.sub("VARCHAR", kind) for name, kind in guessed.items()}
    if types == guessed:
        return relation
    return engine.render("load/json", paths=paths, types=types, relation=None, wrapper=None, columns=())


def _header(engine: Engine, relation: str, columns: list[Column]) -> list[str]:
    """The names in {"columns": [...], "data": [[...]]}, which pandas writes."""
    if not any(column.name == "columns" and column.kind == "list" for column in columns):
        return []
    header, *others = engine.ask("load/json_header", relation=relation)
    if others:
        raise SqlminerError("The files do not have the same columns in the same order. Narrow the glob.")
    return list(header[0])


def _spread(engine: Engine, relation: str, arrays: Column, header: list[str], has_path: bool) -> str:
    """Arrays that all have one length may be rows of a table, so they are judged as the rows of a CSV file are."""
    least, most, count = engine.ask("load/widths", relation=relation, column=arrays.name)[0]
    mixed = arrays.duckdb_type == "JSON[]"
    if least != most or not (header or (most and most > 1 and count > (1 if mixed else 4))):
        return relation
    names = unique_names(header, most)
    return engine.render("load/spread", relation=relation, column=arrays.name, names=names, has_path=has_path)
