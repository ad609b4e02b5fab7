"""Files whose columns have names and types of their own: each becomes a relation that DuckDB can read."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sqlminer.engines.base import Engine, Relation
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.inputs.files import File
from sqlminer.inputs.layouts import rows_of
from sqlminer.inputs.spool import in_batches, spool_table
from sqlminer.model.errors import EngineError, SqlminerError, UsageError
from sqlminer.model.reading import Reading
from sqlminer.sources.database import choose_table, no_such_table, unterminated

# Weka allows a comment at the end of any line; the library does not.
_ARFF_COMMENT = re.compile(r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\s%.*""")
# Nor does it know dates, which are as good as text here.
_ARFF_DATE = re.compile(r"""(?i)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""")


def parquet_relation(engine: Engine, files: list[File]) -> tuple[str, list[str]]:
    """The files, with a column for each folder named key=value; and those of these that are the same for all files."""

    def relation(by_folder: bool, added: Sequence[str] = ()) -> str:
        return engine.render("load/parquet", paths=[file.pattern for file in files], by_folder=by_folder, added=added)

    folders = [{part for part in file.path.absolute().parent.parts if "=" in part} for file in files]
    if not all(folders):
        return relation(by_folder=False), []
    own, every = ([c.name for c in engine.columns(rows_of(engine, relation(by_folder)))] for by_folder in (False, True))
    added = [name for name in every if name not in own]
    constant = [name for name in added if any(folder.startswith(f"{name}=") for folder in set.intersection(*folders))]
    # DuckDB lets a folder's name overwrite a file's own column.
    clashes = {folder.partition("=")[0].lower() for folder in folders[0]} & set(map(str.lower, own))
    return relation(by_folder=not clashes, added=added if clashes else ()), constant


def arff_relation(file: File, scratch: Path) -> str:
    import arff  # type: ignore[import-untyped]

    try:
        with file.open() as text:
            lines = (_ARFF_COMMENT.sub(r"\1", line) if "%" in line else line for line in text)
            data = arff.load(_ARFF_DATE.sub(r"\1string", line) for line in lines)
    except arff.ArffException as error:
        raise SqlminerError(f"{file.name} is not valid ARFF: {error}") from error
    header = [name for name, _ in data["attributes"]]
    return spool_table(header, in_batches(data["data"], len(header)), scratch / "rows.jsonl")


def sqlite_relation(engine: Engine, file: File, reading: Reading, scratch: Path) -> tuple[str, str | None]:
    """The rows of a table or of a query in SQLite's own SQL, and the table's name."""
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{file.path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            query, name = reading.query, None
            if query is None:
                relations = [Relation(*row) for row in connection.execute(engine.render("load/sqlite_tables"))]
                table = choose_table(relations, reading.table)
                if table is None:
                    raise no_such_table(relations, reading.table or "")
                query, name = rows_of(engine, engine.dialect.identifier(table.name)), table.name
            connection.execute("PRAGMA query_only = true")
            cursor = connection.execute(query)
            if cursor.description is None:
                raise UsageError("--query must be one SELECT.")
            header = [column[0] for column in cursor.description]
            probe = {"query": unterminated(query), "twins": {"case": "aA", "padding": ("a", "a ")}}
            ignored = {
                column: [kind for (kind,) in connection.execute(engine.render("names/ignored", column=column, **probe))]
                for column in header
            }
            return spool_table(header, in_batches(cursor, len(header)), scratch / "rows.jsonl", ignored), name
    except sqlite3.Error as error:
        raise SqlminerError(f"SQLite cannot read {'--query in ' * bool(reading.query)}{file.name}: {error}.") from error


@contextmanager
def naming_faults(files: list[File]) -> Iterator[None]:
    """When DuckDB cannot parse the files, say which, by the name that the user knows."""
    try:
        yield
    except EngineError:
        for file in files:
            if file.format == "json":
                _check_json(file)
            elif file.format == "parquet":
                _check_parquet(file)
        raise


def _check_parquet(file: File) -> None:
    with closing(MemoryEngine()) as engine:
        try:
            engine.count(rows_of(engine, parquet_relation(engine, [file])[0]))
        except EngineError as error:
            raise SqlminerError(f"{file.name} cannot be read as Parquet. Get a new copy. ({error})") from error


def _check_json(file: File) -> None:
    """Name the line of the first fault. DuckDB counts records rather than lines."""
    with file.open() as stream:
        text = stream.read()
    decoder, end, visible = json.JSONDecoder(), 0, re.compile(r"\S")
    while start := visible.search(text, end):
        try:
            end = decoder.raw_decode(text, start.start())[1]
        except json.JSONDecodeError as error:
            line = text.count("\n", 0, start.start()) + 1
            raise SqlminerError(
                f"{file.name} is not valid JSON in the value that starts on line {line:,} ({error}). Correct it."
            ) from error
