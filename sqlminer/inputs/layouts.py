"""Writes the (tid, item) query of each layout, in any engine."""

from sqlminer.engines.base import Column, Engine
from sqlminer.errors import EngineError, SqlminerError
from sqlminer.inputs import cells, lists, names
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.notes import returns_note
from sqlminer.inputs.reading import Reading, Transactions
from sqlminer.inputs.sample import SAMPLE_CELLS, SAMPLE_ROWS, Sample

DEFAULT_BINS = 5
ROW_NUMBER = "sqlminer_row"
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


def sample_of(engine: Engine, relation: str) -> Sample:
    columns = engine.columns(rows_of(engine, relation))

    def fetch() -> list[list[str]]:
        limit = min(SAMPLE_ROWS, SAMPLE_CELLS // len(columns))
        rows = engine.ask("load/sample", relation=relation, columns=columns, limit=limit)
        return [[cell.strip() for cell in row] for row in rows]

    return Sample(columns, fetch)


def lay_out(
    engine: Engine, relation: str, columns: list[Column], plan: Plan, reading: Reading, *details: str
) -> Transactions:
    """Read `relation` by the plan. `details` are what else the summary should say of the reading."""
    rows = rows_of(engine, relation, reading.where)
    if reading.where:
        try:
            engine.columns(rows)
        except EngineError as error:
            known = names.listed([column.name for column in columns if not column.name.startswith("sqlminer_")])
            raise EngineError(f"--where cannot be used: {error}\nThe columns are {known}.", rows) from error
    by_name = {column.name: column for column in columns}
    items = [by_name[name] for name in plan.items]
    if plan.layout in ("long", "list") and items[0].duckdb_type.startswith(("STRUCT", "MAP")):
        raise SqlminerError(
            f"{items[0].name} holds records, not items. "
            "Load the data into a database, and pick their field with --query."
        )
    key = " + ".join(plan.tid)
    if plan.layout == "long":
        item = items[0].name
        folded = item if reading.ignore_case and items[0].kind == "text" else None
        sql = engine.render("load/long", relation=relation, where=reading.where, columns=columns, folded=folded)
        roles = [] if (key.lower(), item.lower()) == ("tid", "item") else [f"{item} by {key}"]
        others = [column for column in columns if column.name != item]
        notes = plan.notes + returns_note(engine, rows, others, reading.where, plan.returns)
        how = ", ".join(["long", *roles, *details])
        return Transactions(sql, plan.tid, item, plan.by, plan.label, how=how, notes=notes)

    tid = ("tid",) if len(plan.tid) < 2 else tuple(f"tid_{place + 1}" for place in range(len(plan.tid)))
    keys: dict[str, str | None] = dict(zip(tid, plan.tid or [None], strict=True))
    by = plan.by and ("segment" if plan.by.lower() in (*tid, "item") else plan.by)
    numeric = [c.name for c in items if plan.layout == "table" and c.kind in ("integer", "number")]
    sql = engine.render(
        "load/list" if plan.layout == "baskets" and [c.kind for c in items] == ["list"] else f"load/{plan.layout}",
        relation=relation,
        where=reading.where,
        keys=keys | ({by: plan.by} if by else {}),
        numbered=ROW_NUMBER in by_name,
        columns=items,
        fold=reading.ignore_case and (plan.layout in ("onehot", "table") or _holds_text(items)),
        separator=plan.separator,
        ranges={name: _ranges(engine, rows, name, reading.bins or DEFAULT_BINS) for name in numeric},
        **_PATTERNS,
    )
    how = ", ".join([plan.layout, *details, *([f"ids in {key}"] if key else [])])
    return Transactions(sql, tid, "item", by, layout=plan.layout, how=how, notes=plan.notes)


def _holds_text(columns: list[Column]) -> bool:
    return any(column.duckdb_type.startswith(("VARCHAR", "ENUM")) for column in columns)


def _ranges(engine: Engine, rows: str, column: str, bins: int) -> list[tuple[float, str]]:
    """The top and the name of each quantile range."""
    found = engine.ask("load/ranges", query=rows, column=column, bins=bins)
    labels = [dict.fromkeys(end.removesuffix(".0") for end in (low, high)) for low, high, _ in found]
    return [(top, "..".join(ends)) for (_, _, top), ends in zip(found, labels, strict=True)]
