"""Reads pandas, Polars and Arrow tables, without importing those libraries."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.inputs import names
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.errors import EngineError, UsageError
from sqlminer.model.libraries import is_a
from sqlminer.model.reading import Reading
from sqlminer.sources.database import from_relation


def is_lazy(source: object) -> bool:
    return is_a(source, "polars", "LazyFrame") or is_a(source, "pyarrow", "Dataset")


def is_frame(source: object) -> bool:
    return (
        is_lazy(source)
        or is_a(source, "pandas", "DataFrame")
        or is_a(source, "polars", "DataFrame")
        or is_a(source, "pyarrow", "Table", "RecordBatch")
    )


def readable(frame: Any) -> Any:
    """The frame with plain column names, and fit to be read more than once."""
    if is_a(frame, "pandas", "DataFrame"):
        frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
        frame.columns = names.unique_names([_label(label) for label in frame.columns])
    elif is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if not (frame.schema if is_a(frame, "pyarrow", "Dataset") else frame.shape[1]):
        raise UsageError("The data frame has no columns, so there are no transactions to mine.")
    return frame


@contextmanager
def registered(engine: DuckDBEngine, frame: object) -> Iterator[str]:
    name = f"sqlminer_frame_{secrets.token_hex(4)}"
    with engine.translating() as connection:
        connection.register(name, frame)
    try:
        yield name
    finally:
        with suppress(EngineError), engine.translating() as connection:
            connection.unregister(name)


@contextmanager
def from_frame(engine: DuckDBEngine, frame: Any, reading: Reading) -> Iterator[Transactions]:
    reading.refuse("a data frame, which has names of its own", "columns")
    frame, folded = readable(frame), False
    if is_a(frame, "pandas", "DataFrame"):
        frame, folded = _without_sparse(frame, reading)
    with registered(engine, frame) as name:
        if folded:
            found = from_relation(engine, name, evolve(reading, layout="list", item="sqlminer_items"))
            yield replace(found, layout="onehot", how=found.how.replace("list", "onehot, sparse", 1))
        else:
            yield from_relation(engine, name, reading)


def _label(label: object) -> str:
    """unstack() and pivot_table() leave labels such as ("Quantity", "milk")."""
    return str(next((part for part in reversed(label) if part != ""), "") if isinstance(label, tuple) else label)


def _without_sparse(frame: Any, reading: Reading) -> tuple[Any, bool]:
    """Fold sparse one-hot columns into one column of lists, so that they are never made dense."""
    sparse = {name: dtype for name, dtype in frame.dtypes.items() if is_a(dtype, "pandas", "SparseDtype")}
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
