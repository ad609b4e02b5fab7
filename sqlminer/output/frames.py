"""Rows as a pandas frame, under our names or mlxtend's."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.model.arguments import one_of
from sqlminer.model.errors import UsageError, import_extra
from sqlminer.model.text import items_text
from sqlminer.output.rows import Rows

if TYPE_CHECKING:
    import pandas

_SETS: dict[str, Callable[[Any], object]] = {"tuple": tuple, "list": list, "frozenset": frozenset, "text": items_text}
_ONE_ITEM = re.compile(r"item(_\d+)?|code")
_NOT_FOR_MLXTEND = re.compile(r"[lr]hs(_codes)?|item(s|_codes|_\d+)|length|count|coverage|zhang")


def to_pandas(result: Rows, items: str) -> "pandas.DataFrame":
    as_set = _SETS[one_of(items, list(_SETS), "items")]
    with result.in_duckdb() as (engine, sql):
        return _frame(engine, sql, as_set)


def to_mlxtend(result: Rows) -> "pandas.DataFrame":
    if not (result.are_rules or result.noun == "itemsets"):
        raise UsageError(
            "mlxtend has frames only for the rules or itemsets of one run. Use to_pandas() for these rows."
        )
    further = [name for name in result.columns if not _NOT_FOR_MLXTEND.fullmatch(name)]
    with result.in_duckdb() as (engine, sql):
        renamed = engine.render("query/mlxtend", query=sql, columns=result.columns, further=further)
        frame = _frame(engine, renamed, frozenset)
    if "segment" in frame and not result.are_rules and frame["segment"].nunique(dropna=False) > 1:
        raise UsageError("mlxtend would mix up the supports of different segments. Choose one with segment=.")
    return frame


def _frame(engine: DuckDBEngine, sql: str, as_set: Callable[[Any], object]) -> "pandas.DataFrame":
    series = import_extra("pandas").Series
    columns, quoted = engine.columns(sql), engine.dialect.identifier
    # Items go by way of Python, since NumPy would make floats of decimals and of very large integers.
    items = [column for column in columns if column.kind == "list" or _ONE_ITEM.fullmatch(column.name)]
    without_items = ", ".join(f"{'NULL AS ' * (column in items)}{quoted(column.name)}" for column in columns)

    def fetch(connection: DuckDBPyConnection) -> "pandas.DataFrame":
        rows = connection.sql(sql).materialize()
        frame = rows.select(without_items).df()
        for column in items:
            values = series([value for (value,) in rows.select(quoted(column.name)).fetchall()])
            frame[column.name] = values.map(as_set, na_action="ignore") if column.kind == "list" else values
        return frame

    return engine.call(sql, fetch)
