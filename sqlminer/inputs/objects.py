"""Reads what a Python caller holds: a data frame, or an iterable of baskets."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.errors import EngineError, UsageError
from sqlminer.inputs import names
from sqlminer.inputs.database import from_relation
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.layouts import lay_out
from sqlminer.inputs.reading import Reading, Transactions
from sqlminer.inputs.spool import common_type, write_arrays


def _is(source: object, library: str, *classes: str) -> bool:
    """isinstance, without importing the library."""
    return any(c.__module__.partition(".")[0] == library and c.__name__ in classes for c in type(source).__mro__)


def is_frame(source: object) -> bool:
    return (
        _is(source, "pandas", "DataFrame")
        or _is(source, "polars", "DataFrame", "LazyFrame")
        or _is(source, "pyarrow", "Table", "RecordBatch", "RecordBatchReader", "Dataset")
    )


@contextmanager
def from_frame(engine: DuckDBEngine, frame: Any, reading: Reading) -> Iterator[Transactions]:
    folded = False
    if _is(frame, "pandas", "DataFrame"):
        frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
        frame.columns = names.unique_names([_label(label) for label in frame.columns])
        frame, folded = _without_sparse(frame, reading)
    elif _is(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    elif _is(frame, "pyarrow", "RecordBatchReader"):
        frame = frame.read_all()
    if not (frame.schema if _is(frame, "pyarrow", "Dataset") else frame.shape[1]):
        raise UsageError("The data frame has no columns, so there are no transactions to mine.")
    name = f"sqlminer_frame_{secrets.token_hex(4)}"
    with engine.translating() as connection:
        connection.register(name, frame)
    try:
        if folded:
            found = from_relation(engine, name, replace(reading, layout="list", item="sqlminer_items"))
            yield replace(found, layout="onehot", how=found.how.replace("list", "onehot, sparse", 1))
        else:
            yield from_relation(engine, name, reading)
    finally:
        with suppress(EngineError), engine.translating() as connection:
            connection.unregister(name)


def _label(label: object) -> str:
    """unstack() and pivot_table() leave labels such as ("Quantity", "milk")."""
    return str(next((part for part in reversed(label) if part != ""), "") if isinstance(label, tuple) else label)


def _without_sparse(frame: Any, reading: Reading) -> tuple[Any, bool]:
    """Fold sparse one-hot columns into one column of lists, so that they are never made dense."""
    sparse = {name: dtype for name, dtype in frame.dtypes.items() if _is(dtype, "pandas", "SparseDtype")}
    if not sparse:
        return frame, False
    columns = [Column(name, "") for name in frame.columns]
    named = {names.find_column(columns, name, "a flag") for name in reading.named}
    keys = names.called((name for name in frame.columns if name not in sparse), names.TID + names.ROW_KEY)
    items = [name for name in frame.columns if name not in named and name not in keys]
    if (
        reading.layout not in (None, "onehot")
        or reading.item
        or reading.where
        or not all(n in sparse and sparse[n].subtype.kind in "biuf" and not sparse[n].fill_value > 0 for n in items)
    ):
        return frame.assign(**{name: frame[name].sparse.to_dense() for name in sparse}), False
    baskets: list[list[str]] = [[] for _ in range(len(frame))]
    for name in items:
        cells = frame[name].array
        for row in cells.sp_index.to_int_index().indices[cells.sp_values > 0].tolist():
            baskets[row].append(name)
    rest = frame.drop(columns=items)
    dense = {name: rest[name].sparse.to_dense() for name in rest.columns if name in sparse}
    return rest.assign(**dense, sqlminer_items=baskets), True


def from_baskets(engine: DuckDBEngine, baskets: object, reading: Reading, scratch: Path) -> Transactions:
    if not isinstance(baskets, Iterable) or isinstance(baskets, bytes) or hasattr(baskets, "read"):
        raise UsageError(
            f"Cannot mine a {type(baskets).__name__}. Give a path, a connection, a data frame or a list of baskets."
        )
    reading.refuse("a list of baskets", "item", "by", "label", "where", "delimiter", "bins")
    if reading.named or reading.layout not in (None, "baskets", "list"):
        raise UsageError("A list of baskets has no columns or layout to choose. Give a data frame instead.")
    item_classes: set[type] = set()
    key_classes: set[type] = set()

    def rows() -> Iterator[list[object]]:
        for key, basket in baskets.items() if isinstance(baskets, Mapping) else enumerate(baskets, 1):
            if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
                raise UsageError(f"Basket {key} is {basket!r:.60}. Each basket must be a list or set of items.")
            items = [item for item in basket if item is not None and _equals_itself(item)]
            item_classes.update(map(type, items))
            key_classes.add(type(key))
            yield [key, *items]

    path = write_arrays(rows(), scratch / "baskets.jsonl")
    if nested := [cls for cls in item_classes if issubclass(cls, list | tuple | set | frozenset | dict)]:
        raise UsageError(f"An item cannot be a {nested[0].__name__}. Use text or numbers.")
    columns = [Column("tid", common_type(key_classes)), Column("items", f"{common_type(item_classes)}[]")]
    relation = engine.render("load/keyed_baskets", path=path, columns=columns)
    return replace(lay_out(engine, relation, columns, Plan("baskets", ("tid",), ("items",)), reading), how="baskets")


def _equals_itself(item: object) -> bool:
    """False for NaN and pandas' NA, which pad the rows of frame.values."""
    return (item != item) is False or str(item) not in ("nan", "<NA>", "NaT")
