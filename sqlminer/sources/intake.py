"""Takes a source's rows to where they are mined, so that every pass sees the same ones."""

from dataclasses import dataclass, field

from attrs import evolve

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.equality import Equality, equality_of
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs.returns import returns_sql
from sqlminer.inputs.transactions import Transactions, narrowed
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import Reading
from sqlminer.model.secrets import redacted
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.sources.data import load
from sqlminer.sources.database import from_database
from sqlminer.sources.origin import Origin


@dataclass
class Intake:
    found: Transactions
    source: Source
    """The rows to mine."""
    sql_again: str | None
    """The query that will give them again, or None if the run must keep them."""
    is_copied: bool
    """Whether `source` reads a working table."""
    files: SourceFiles
    notes: list[str] = field(default_factory=list)


def take_rows(work: Workspace, origin: Origin, reading: Reading) -> Intake:
    database, files = origin.database, origin.files
    found = load(work, origin.data, reading) if database is None else from_database(database, reading)
    equality = _item_equality(database or work.engine, found)
    if not found.stable:
        typed = f"{reading.expressions}\n{reading.query or ''}"
        files |= SourceFiles.of(*(database.files_read_by(found.sql) if database else work.engine.files_read_by(typed)))

    # A query that holds a password is not stored, so its rows are.
    reads_again = origin.in_place and found.layout == "long" and redacted(found.sql) == found.sql
    is_copied = not (reads_again and found.stable and work.engine.repeatable_reads) or equality.has_spellings
    if database is None:
        _settle_spellings(work, equality, found.item, found.item)
    elif not origin.in_place:
        _copy(work, database, found, equality)
    elif is_copied:
        work.create("transactions", narrowed(database, found) if reads_again else found.sql)
        _settle_spellings(work, equality, found.item, found.item)

    sql = work.render("query/all", table=work.tables["transactions"]) if is_copied else found.sql
    tid = [column for column in work.engine.columns(sql) if column.name in found.tid]
    source = Source(
        sql,
        found.tid,
        found.item,
        found.by,
        text_tid=[column.name for column in tid if column.kind == "text"],
        ignores=sorted(equality.ignores.union(found.ignores)),
        hashes_tids=_hashing_pays(work.engine, sql, tid),
        spellings=work.tables.get("spellings"),
    )
    intake = Intake(found, source, found.sql if reads_again else None, is_copied, files, list(found.notes))
    if found.quantity:
        _leave_out_returns(work, intake, found.quantity)
    return intake


def _hashing_pays(engine: Engine, sql: str, tid: list[Column]) -> bool:
    """Two spellings of one tid, as under a collation, need not have the same hash."""
    has_text = engine.costs.hashes_text_keys and any(column.kind == "text" for column in tid)
    return has_text and not any(equality_of(engine, sql, column).has_spellings for column in tid)


def _item_equality(engine: Engine, found: Transactions) -> Equality:
    [item] = [column for column in engine.columns(found.sql) if column.name == found.item]
    return equality_of(engine, found.sql, item)


def _copy(work: Workspace, database: Engine, found: Transactions, equality: Equality) -> None:
    """Copy the rows to DuckDB. What arrives there as plain text must still be equal where it was equal."""
    columns = database.columns(found.sql)
    if database.dialect is not work.engine.dialect:
        # From a warehouse, only what mining needs crosses the network.
        columns = [column for column in columns if column.name in found.needed]

    def would_split(column: Column) -> bool:
        return column.duckdb_type == "VARCHAR" and equality_of(database, found.sql, column).has_spellings

    names = [column.name for column in columns]
    keys = [column.name for column in columns if column.name in (*found.tid, found.by) and would_split(column)]
    item = found.item if equality.has_spellings else None
    query = database.render("names/for_copy", query=found.sql, columns=names, keys=keys, item=item)
    with work.engine.scratch() as folder:
        copy = work.create("transactions", database.export(query, folder))
    if item:
        _settle_spellings(work, equality, item, "sqlminer_same")
        work.build("transactions", "load/columns", query=work.render("query/all", table=copy), columns=names)


def _settle_spellings(work: Workspace, equality: Equality, item: str, same: str) -> None:
    if equality.has_spellings:
        work.build("spellings", "names/spellings", table=work.tables["transactions"], item=item, same=same)
        if not work.count("spellings"):
            work.drop("spellings")


def _leave_out_returns(work: Workspace, intake: Intake, quantity: str) -> None:
    engine, lines = work.engine, intake.source.sql
    if intake.sql_again:
        intake.sql_again = returns_sql(engine, intake.sql_again, quantity, returns=False)
    returns = engine.count(returns_sql(engine, lines, quantity, returns=True))
    # A table that is mined where it is may gain a return before it is next read.
    if returns or not intake.is_copied:
        intake.source = evolve(intake.source, sql=returns_sql(engine, lines, quantity, returns=False))
    if not returns:
        return
    cause = f"zero or less in {quantity}, as returns have. To mine them, give --keep-returns."
    if not engine.ask("query/ordered", query=intake.source.sql, order=None, limit=1):
        raise SqlminerError(f"All the lines have {cause}")
    intake.notes.append(f"Left out {returns:,} line{'s' * (returns > 1)} with {cause}")
