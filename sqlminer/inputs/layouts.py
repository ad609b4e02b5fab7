"""Writes the (tid, item) query of each layout, in any engine."""

import os
from collections.abc import Collection
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.workspace import Workspace
from sqlminer.inputs import cells, lists, names
from sqlminer.inputs.files import PATH, File
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.returns import find_quantity
from sqlminer.inputs.sample import FILENAME, SAMPLE_CELLS, SAMPLE_ROWS, Sample
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.errors import EngineError, SqlminerError
from sqlminer.model.reading import SEGMENT_COLUMN, Reading

DEFAULT_BINS = 5
ROW_NUMBER = "sqlminer_row"
FILE_NUMBER = "sqlminer_file"
_PATTERNS = {
    "yes": cells.YES,
    "no": cells.NO,
    "number": cells.NUMBER,
    "opening": lists.OPENING,
    "closing": lists.CLOSING,
    "element": lists.ELEMENT,
}


def rows_of(engine: Engine, relation: str, where: str | None = None) -> str:
    return engine.render("load/long", relation=relation, where=where, folded=None)


def kept(work: Workspace, found: Transactions) -> Transactions:
    """With its rows in the working table `transactions`, unless they are just that table already."""
    table = work.tables.get("transactions")
    if not table or found.sql != rows_of(work.engine, table):
        table = work.create("transactions", found.sql)
    return replace(found, sql=rows_of(work.engine, table))


def sample_of(engine: Engine, relation: str) -> Sample:
    columns = [column for column in engine.columns(rows_of(engine, relation)) if column.name != PATH]

    def fetch() -> list[list[str]]:
        limit = min(SAMPLE_ROWS, SAMPLE_CELLS // len(columns))
        rows = engine.ask("load/sample", relation=relation, columns=columns, limit=limit)
        return [[cell.strip() for cell in row] for row in rows]

    return Sample(columns, fetch, [column.name for column in columns] != names.unique_names((), len(columns)))


def file_columns(sample: Sample, files: int = 1, plan: Plan | None = None) -> list[Column]:
    """What to add to the rows of files: a name for the flags, and a number to see whether ids start again in each."""
    names = [Column(name, "VARCHAR") for name in sample.added]
    return names + [Column(FILE_NUMBER, "INTEGER")] * bool(files > 1 and plan and plan.tid)


def with_files(engine: Engine, relation: str, files: list[File], paths: list[Path], added: list[Column]) -> str:
    """`relation` reads the `files` from the `paths`. A file's name starts at the folder that they all are in."""
    if len(files) < 2 and not added:
        return relation
    whole = [Path(os.path.abspath(file.name)) for file in files]  # noqa: PTH100
    folder, wanted = os.path.commonpath([path.parent for path in whole]), [column.name for column in added]
    return engine.render(
        "load/with_files",
        relation=relation,
        paths=[path.absolute() for path in paths],
        names=[path.relative_to(folder).as_posix() for path in whole if FILENAME in wanted],
        numbered=FILE_NUMBER in wanted,
    )


def lay_out(
    engine: Engine, relation: str, columns: list[Column], plan: Plan, reading: Reading, *details: str
) -> Transactions:
    """Read `relation` by the plan. `details` are what else the summary should say of the reading."""
    if reading.where:
        _checked(engine, rows_of(engine, relation, reading.where), "--where", columns)
    if plan.by_expression:
        segmented = engine.render("load/segmented", relation=relation, by=plan.by_expression, name=SEGMENT_COLUMN)
        # Baskets to score need not have the columns that the run's segments were made from.
        with suppress(EngineError) if reading.usual else nullcontext():
            columns = [*columns, _checked(engine, rows_of(engine, segmented), "--by", columns)[-1]]
            relation, plan = segmented, replace(plan, by=SEGMENT_COLUMN)
    by_name = {column.name: column for column in columns}
    items = [by_name[name] for name in plan.items]
    if plan.layout in ("long", "list") and items[0].duckdb_type.startswith(("STRUCT", "MAP")):
        raise SqlminerError(
            f"{items[0].name} holds records, not items. "
            "Load the data into a database, and pick their field with --query."
        )
    if plan.layout == "long":
        found = _long(engine, relation, columns, items[0], plan, reading, details)
    else:
        found = _row_a_basket(engine, relation, by_name, items, plan, reading, details)
    read = filter(None, (*plan.tid, *plan.items, plan.by, *plan.succession))
    if any(by_name[name].may_be_nan or by_name[name].padded for name in read):
        mined = (*found.tid, found.item, found.by, *found.succession)
        sql = engine.render("load/cleaned", query=found.sql, columns=engine.columns(found.sql), mined=mined)
        found = replace(found, sql=sql)
    return replace(found, ids=plan.tid, ignores=("case",) * reading.ignore_case + ("padding",) * items[0].padded)


def _checked(engine: Engine, query: str, flag: str, columns: list[Column]) -> list[Column]:
    """The columns of a query with the SQL of a `flag` in it, which may read the source's `columns`."""
    try:
        return engine.columns(query)
    except EngineError as error:
        known = names.listed([column.name for column in columns if not column.name.startswith("sqlminer_")])
        raise EngineError(f"{flag} cannot be used: {error}\nThe columns are {known}.", query) from error


def _long(
    engine: Engine,
    relation: str,
    columns: list[Column],
    item: Column,
    plan: Plan,
    reading: Reading,
    details: tuple[str, ...],
) -> Transactions:
    folded = item.name if reading.ignore_case and item.kind == "text" else None
    sql = engine.render("load/long", relation=relation, where=reading.where, columns=columns, folded=folded)
    key = " + ".join(plan.tid)
    roles = [] if (key.lower(), item.name.lower()) == ("tid", "item") else [f"{item.name} by {key}"]
    taken = (*plan.tid, item.name, plan.by, plan.label, *plan.succession)
    others = [column for column in columns if column.name not in taken]
    quantity = None if reading.keep_returns else find_quantity(others)
    how = ", ".join(["long", *roles, *details])
    return Transactions(
        sql, plan.tid, item.name, plan.by, plan.label, quantity, how=how, notes=plan.notes, succession=plan.succession
    )


def _row_a_basket(
    engine: Engine,
    relation: str,
    columns: Collection[str],
    items: list[Column],
    plan: Plan,
    reading: Reading,
    details: tuple[str, ...],
) -> Transactions:
    key = " + ".join(plan.tid)
    tid = ("tid",) if len(plan.tid) < 2 else tuple(f"tid_{place + 1}" for place in range(len(plan.tid)))
    keys: dict[str, str | None] = dict(zip(tid, plan.tid or [None], strict=True))
    by = plan.by and ("segment" if plan.by.lower() in (*tid, "item") else plan.by)
    succession = {f"sqlminer_{name}" if name.lower() in (*tid, "item") else name: name for name in plan.succession}
    sql = engine.render(
        "load/list" if plan.layout == "baskets" and [c.kind for c in items] == ["list"] else f"load/{plan.layout}",
        relation=relation,
        where=reading.where,
        keys=keys
        | ({by: plan.by} if by else {})
        | succession
        | ({FILE_NUMBER: FILE_NUMBER} if FILE_NUMBER in columns else {}),
        numbered=ROW_NUMBER in columns,
        marks=plan.marks,
        columns=items,
        fold=reading.ignore_case and (plan.layout in ("onehot", "table") or _holds_text(items)),
        separator=plan.separator,
        bins=reading.bins or DEFAULT_BINS,
        ranges=reading.ranges,
        **_PATTERNS,
    )
    how = ", ".join([plan.layout, *details, *([f"ids in {key}"] if key else [])])
    return Transactions(sql, tid, "item", by, layout=plan.layout, how=how, notes=plan.notes, succession=(*succession,))


def _holds_text(columns: list[Column]) -> bool:
    return any(column.duckdb_type.startswith(("VARCHAR", "ENUM")) for column in columns)
