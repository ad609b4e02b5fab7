"""Fetches the columns that mining needs from a database that sqlminer cannot mine in."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from attrs import evolve

from sqlminer.engines.base import TWINS
from sqlminer.engines.driver import Driver
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.layouts import kept, rows_of
from sqlminer.inputs.names import unique_names
from sqlminer.inputs.sample import SAMPLE_ROWS
from sqlminer.inputs.spool import spool_table
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.arguments import name_parts
from sqlminer.model.errors import EngineError, UsageError
from sqlminer.model.reading import SEGMENT_COLUMN, Reading
from sqlminer.sources.database import from_relation, unterminated
from sqlminer.sources.frames import registered
from sqlminer.sources.streams import arrow_batches, from_stream, gives_arrow, whole_or_error, with_numbers


class DriverTable(NamedTuple):
    """A side table in the source's database."""

    driver: Driver
    name: str

    def relation(self, scratch: Path) -> str:
        driver = self.driver
        with driver.session(), driver.executed(select(driver, driver.table(name_parts(self.name)))) as cursor:
            return from_stream(cursor, scratch)


def select(driver: Driver, relation: str, columns: object = (), where: str | None = None, by: str | None = None) -> str:
    arguments = {"relation": relation, "columns": columns, "where": where, "by": by}
    return driver.dialect.render("fetch/rows", segment=SEGMENT_COLUMN, **arguments)


def relation_of(driver: Driver, reading: Reading) -> str:
    if reading.query is not None:
        return f"(\n{unterminated(reading.query)}\n) source"
    if reading.table is None:
        raise UsageError(f"Say what to read from {driver.location}, with --table or --query.")
    return driver.table(name_parts(reading.table))


def header_of(driver: Driver, relation: str) -> list[str]:
    return driver.rows(select(driver, relation, where="1 = 0"))[0]


def fetch(work: Workspace, driver: Driver, reading: Reading, scratch: Path) -> Transactions:
    """Makes the working table `transactions`. --where and --by are in the database's own SQL."""
    reading.refuse("a database", "header", "sheet", "encoding", "columns")
    with driver.session():
        relation = relation_of(driver, reading)
        header = header_of(driver, relation)
        by = (reading if reading.by or not reading.usual else reading.usual).by_expression(header)
        local = evolve(reading, where=None, by=SEGMENT_COLUMN if by else reading.by)
        columns, local = _needed(work, driver, select(driver, relation, header, reading.where, by), local, scratch)
        query = select(driver, relation, [name for name in header if name in columns], reading.where, by)
        table = _stored(work, driver, query, local, scratch)
        found, engine = from_relation(work.engine, table, local), work.engine
        columns_there = engine.columns(rows_of(engine, table))
        texts = {column.name for column in columns_there if column.kind == "text" and found.layout == "long"}
        keys = dict.fromkeys((found.item, *found.tid, found.by, *found.succession[:1]))
        if merged := [name for name in keys if name in texts and _has_spellings(work, driver, query, table, name)]:
            same = driver.dialect.render("fetch/with_same", query=query, columns=merged)
            with_same = _stored(work, driver, same, local, scratch)
            table = _keep(work, work.render("load/respelled", relation=with_same, columns=merged))
            found = from_relation(engine, table, local)
        ignores = _ignored(work, driver, query, table, found.item) if found.item in texts else []
    found = kept(work, found)
    return replace(found, ignores=(*found.ignores, *ignores), table=reading.table and name_parts(reading.table)[-1])


def _needed(work: Workspace, driver: Driver, query: str, reading: Reading, scratch: Path) -> tuple[list[str], Reading]:
    """The columns to fetch, and how to read just those. With both named, no row need be looked at."""
    if reading.tid and reading.item:
        queries = [select(driver, f"(\n{query}\n) source", where="1 = 0")]
    else:
        ways = ("limit", "fetch", "top")
        queries = [driver.dialect.render("fetch/first_rows", query=query, limit=SAMPLE_ROWS, way=way) for way in ways]
    header, rows = driver.first_that_works(queries)
    found = from_relation(work.engine, spool_table(header, [rows], scratch / "sample.jsonl"), reading)
    if found.layout != "long":
        return header, reading
    customer, time = found.succession or (None, None)
    roles: dict[str, Any] = {"tid": found.tid, "item": found.item, "by": found.by, "customer": customer, "time": time}
    needed = [name for name, tidy in zip(header, unique_names(header), strict=True) if tidy in found.needed]
    layout = reading.layout or ("long" if rows else None)
    return needed, evolve(reading, **roles, label=found.label, layout=layout, skip_column=())


def _keep(work: Workspace, relation: str) -> str:
    return work.create("transactions", rows_of(work.engine, relation))


def _stored(work: Workspace, driver: Driver, query: str, reading: Reading, scratch: Path) -> str:
    with driver.executed(query) as cursor:
        if not gives_arrow(cursor):
            return _keep(work, from_stream(cursor, scratch, reading.fetch_progress))
        # A driver's stream cannot come from the connection that mines, so that one reads it.
        batches = arrow_batches(cursor, reading.fetch_progress)
        with whole_or_error(), registered(cast(DuckDBEngine, work.engine), batches) as name:
            table = _keep(work, name)
        typed = with_numbers(work.engine, table, cursor)
        return table if typed == table else _keep(work, typed)


def _has_spellings(work: Workspace, driver: Driver, query: str, table: str, column: str) -> bool:
    """Whether texts that differ here are equal in the database. It is asked only if some look alike."""
    alike = work.ask("load/look_alike", relation=table, column=column)
    return (
        bool(alike)
        and driver.rows(driver.dialect.render("fetch/distinct", query=query, column=column))[1][0][0] < alike[0][0]
    )


def _ignored(work: Workspace, driver: Driver, query: str, table: str, column: str) -> list[str]:
    """What does not matter in the name of an item, where the database will say."""
    is_padded = bool(work.ask("load/any_padded", relation=table, column=column))
    asked = {"query": query, "column": column, "is_padded": is_padded}
    queries = [
        driver.dialect.render("fetch/ignored", **asked, twins={name: TWINS[name] for name in names})
        for names in (("case", "padding", "accents"), ("case", "padding"))
    ]
    with suppress(EngineError):
        return [name for (name,) in driver.first_that_works(queries)[1]]
    return []
