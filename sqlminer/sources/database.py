"""Reads a table, a view or a query where it is, in any engine. It only reads."""

from collections.abc import Sequence
from dataclasses import replace

import duckdb

from sqlminer.engines.base import Column, Engine, Relation
from sqlminer.engines.dialects import DUCKDB, Dialect
from sqlminer.inputs import names
from sqlminer.inputs.files import matching_files
from sqlminer.inputs.inference import Plan, infer
from sqlminer.inputs.layouts import lay_out, rows_of, sample_of
from sqlminer.inputs.margins import Margins
from sqlminer.inputs.returns import without_returns_unseen
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.arguments import name_parts
from sqlminer.model.errors import EngineError, SqlminerError, UsageError, did_you_mean
from sqlminer.model.reading import SEGMENT_COLUMN, Reading


def from_database(engine: Engine, reading: Reading) -> Transactions:
    reading.refuse("a database", "header", "sheet", "encoding", "columns")
    with engine.session():
        table = None
        if reading.query is not None:
            relation = checked_subquery(engine, reading.query)
        else:
            relation, table = _locate(engine, reading.table)
        stored = table is not None and table.kind == "TABLE"
        transactions = from_relation(engine, relation if stored else engine.as_written(relation), reading)
    # An expression may draw at random, or ask the time.
    stable = stored and transactions.layout == "long" and not (reading.ignore_case or reading.expressions)
    return replace(transactions, table=table.name if table else None, stable=stable)


def checked_subquery(engine: Engine, query: str, hint: str = "") -> str:
    try:
        engine.columns(unterminated(query))
    except EngineError as error:
        raise EngineError(f"--query cannot be used: {error}{hint}", query) from error
    return _subquery(engine.dialect, query)


def from_relation(engine: Engine, relation: str, reading: Reading) -> Transactions:
    """Read anything with named and typed columns that can stand after FROM."""
    sample = sample_of(engine, relation)
    return from_columns(engine, relation, sample.columns, infer(sample, reading), reading)


def from_columns(engine: Engine, relation: str, columns: list[Column], plan: Plan, reading: Reading) -> Transactions:
    if plan.layout != "list":
        reading.refuse(f"typed columns in the {plan.layout} layout", "delimiter")
    if plan.total and engine.dialect is DUCKDB:
        # A table with a column of totals may have a row of them too, as pandas' margins have.
        largest = f"{DUCKDB.identifier(plan.total)} DESC"
        last = engine.render("query/ordered", query=rows_of(engine, relation), order=[largest], limit=1)
        own = sample_of(engine, _subquery(DUCKDB, last))
        margins = Margins(list(own.values), totals=list(own.fetch()))
        relation, notes = margins.left_out(engine, relation, plan)
        plan = replace(plan, notes=(*plan.notes, *notes))
    return lay_out(engine, relation, columns, plan, reading)


def long_query(dialect: Dialect, reading: Reading) -> Transactions:
    """The long layout with no connection, and so with every name taken as given."""
    if reading.query is not None:
        relation = _subquery(dialect, reading.query)
    elif reading.table is not None:
        relation = ".".join(map(dialect.identifier, name_parts(reading.table)))
    else:
        raise UsageError("Say what the script should read, with --table or --query.")
    return long_rows(dialect, relation, reading)


def long_rows(dialect: Dialect, relation: str, reading: Reading) -> Transactions:
    relation, by = dialect.macros.as_written(relation), reading.by
    if reading.by_expression():
        relation, by = dialect.render("load/segmented", relation=relation, by=by, name=SEGMENT_COLUMN), SEGMENT_COLUMN
    sql = dialect.render("load/long", relation=relation, where=reading.where, folded=None)
    if not reading.keep_returns:
        sql = without_returns_unseen(dialect, sql, reading.named)
    tid, item = reading.tid or ("tid",), reading.item or "item"
    return Transactions(sql, tid, item, by, table=reading.table)


def find_table(engine: Engine, name: str) -> str:
    """The quoted name of the table or view that a user calls `name`."""
    return _locate(engine, name)[0]


def choose_table(relations: Sequence[Relation], name: str | None) -> Relation | None:
    """The relation called `name` or schema.name; with no name, the only one that is the user's."""
    if name is None:
        own = _own(relations)
        if not own:
            raise SqlminerError("The database has no table to mine. Check its name, or give --query.")
        if len(own) > 1:
            raise SqlminerError(f"Choose a table with --table. There are {_listed(own)}.")
        return own[0]
    for fold in (str, str.casefold):
        wanted = [[fold(name)], list(map(fold, name_parts(name)))]
        for found in relations:
            if [fold(found.name)] in wanted or [fold(found.schema), fold(found.name)] in wanted:
                return found
    return None


def no_such_table(relations: Sequence[Relation], name: str) -> SqlminerError:
    own = _own(relations)
    others = f" There are {_listed(own)}." if len(own) > 1 else f" There is {_listed(own)}." if own else ""
    return SqlminerError(f"There is no table or view {name!r}.{others}{did_you_mean(name, (r.name for r in own))}")


def _locate(engine: Engine, name: str | None) -> tuple[str, Relation]:
    def quoted(*parts: str) -> str:
        return ".".join(map(engine.dialect.identifier, filter(None, parts)))

    def exists(sql: str) -> bool:
        try:
            engine.columns(rows_of(engine, sql))
        except EngineError:
            return False
        return True

    relations = engine.relations()
    found = choose_table(relations, name)
    if found is None:
        # Other catalogs and registered frames are not listed, but may still be there.
        parts = name_parts(name or "")
        if len(parts) > 1 and matching_files(name or ""):
            # DuckDB would read it, with guesses of its own.
            raise SqlminerError(f"{name} is a file, not a table. Give it as the source, and this database as --db.")
        if len(parts) < 4 and exists(quoted(*parts)):
            return quoted(*parts), Relation("", parts[-1], "VIEW", None)
        raise no_such_table(relations, name or "")
    twins = [relation for relation in relations if relation.name == found.name]
    if len(twins) > 1 and name and (name.casefold() == found.name.casefold() or len(name_parts(name)) == 1):
        if exists(quoted(found.name)):  # The search path decides, as it would in the user's own SQL.
            return quoted(found.name), found if len({twin.kind for twin in twins}) == 1 else found._replace(kind="VIEW")
        raise SqlminerError(f"Several schemas have {found.name!r}. Give --table one of {_listed(twins)}.")
    return quoted(found.schema, found.name), found


def _own(relations: Sequence[Relation]) -> list[Relation]:
    return [relation for relation in relations if not (relation.comment or "").startswith("sqlminer")]


def _listed(relations: Sequence[Relation]) -> str:
    several = len({relation.schema for relation in relations}) > 1
    return names.listed([f"{r.schema}.{r.name}" if several else r.name for r in relations])


def unterminated(query: str) -> str:
    """The query without the semicolons that end it."""
    text = query.strip().encode()
    for start, _ in reversed(duckdb.tokenize(query.strip())):
        if text[start : start + 1] == b";":
            text = text[:start]
        elif not text[start:].startswith((b"--", b"/*")):
            break
    return text.decode()


def _subquery(dialect: Dialect, query: str) -> str:
    return dialect.render("load/subquery", query=unterminated(query))
