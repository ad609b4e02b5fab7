"""Reads what a Python caller holds: a frame, a cursor, a matrix, rows, or baskets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.layouts import lay_out
from sqlminer.inputs.spool import Types, in_batches, is_missing, spool_table, write_arrays
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.libraries import is_a
from sqlminer.model.reading import Reading
from sqlminer.sources import frames, rows, streams
from sqlminer.sources.database import from_relation

_ROWS_LOOKED_AT = 10_000


@contextmanager
def from_object(engine: DuckDBEngine, source: Any, reading: Reading, scratch: Path) -> Iterator[Transactions]:
    if frames.is_frame(source):
        with frames.from_frame(engine, source, reading) as found:
            yield found
    elif hasattr(source, "tocsr"):
        yield _onehot(engine, _sparse_rows(source), source.shape[1], reading, scratch)
    elif streams.is_arrow(source) or streams.is_cursor(source):
        reading.refuse("rows that have names of their own", "columns")
        yield from_relation(engine, streams.from_stream(source, scratch, reading.fetch_progress), reading)
    elif not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "read"):
        raise UsageError(
            f"Cannot mine a {type(source).__name__}. Give a path, a connection, a data frame or a list of baskets."
        )
    elif isinstance(source, Mapping):
        if not reading.layout and rows.are_columns(source):
            raise SqlminerError(
                "The dict may hold the columns of a table. If so, make it a data frame. "
                'If it maps ids to baskets, give layout="baskets".'
            )
        yield _baskets(engine, source.items(), reading, scratch)
    else:
        yield _from_rows(engine, source, reading, scratch)


def _from_rows(engine: DuckDBEngine, source: Any, reading: Reading, scratch: Path) -> Transactions:
    """Baskets, unless the rows have names, are said to be a table, or are flags."""
    is_matrix = getattr(source, "ndim", 0) == 2
    rest = (row.tolist() for row in source.__array__()) if is_matrix else iter(source)
    first = list(islice(rest, _ROWS_LOOKED_AT))
    every = chain(first, rest)
    if header := first and rows.own_names(first[0]):
        return _table(engine, header, every, reading, scratch)
    if reading.layout in ("baskets", "list") and not (reading.columns or reading.named):
        return _baskets(engine, enumerate(every, 1), reading, scratch)
    width = rows.common_width(first)
    as_table = reading.named or reading.where or reading.bins or reading.layout not in (None, "onehot")
    if width and not as_table and (reading.layout or rows.are_flags(first, said=is_matrix or bool(reading.columns))):
        return _onehot(engine, (_flagged_places(row, width) for row in every), width, reading, scratch)
    if width and (as_table or reading.columns):
        return _table(engine, _column_names(reading, width, [""] * width), every, reading, scratch)
    if width and (doubt := rows.why_not_baskets(first)):
        raise SqlminerError(f'{doubt} If each row is a basket, give layout="baskets".')
    return _baskets(engine, enumerate(every, 1), reading, scratch)


def _column_names(reading: Reading, width: int, default: Sequence[Any]) -> Sequence[Any]:
    if reading.columns is not None and len(reading.columns) != width:
        raise UsageError(f"columns= has {len(reading.columns):,} names, but the rows have {width:,} cells.")
    return reading.columns or default


def _table(
    engine: DuckDBEngine, header: Sequence[Any], source: Iterable[Any], reading: Reading, scratch: Path
) -> Transactions:
    names = list(map(str, _column_names(reading, len(header), header)))
    cells = (rows.cells_of(row, header, number) for number, row in enumerate(source, 1))
    return from_relation(engine, spool_table(names, in_batches(cells, len(names)), scratch / "rows.jsonl"), reading)


def _flagged_places(row: Sequence[Any], width: int) -> list[int]:
    try:
        if len(row) == width:
            return [place for place, cell in enumerate(row) if not is_missing(cell) and cell > 0]
    except TypeError:
        pass
    raise SqlminerError(f"The one-hot row {row!r:.60} is not {width:,} flags or quantities. Correct it.")


def _sparse_rows(matrix: Any) -> Iterator[list[int]]:
    flags = matrix.tocsr() > 0
    return (flags.indices[start:end].tolist() for start, end in pairwise(flags.indptr))


def _onehot(
    engine: DuckDBEngine, places: Iterable[list[int]], width: int, reading: Reading, scratch: Path
) -> Transactions:
    """Each row is the positions of its items. With no names, those are the items."""
    if reading.layout not in (None, "onehot"):
        raise UsageError("A sparse matrix is one-hot. Leave layout out.")
    names = _column_names(reading, width, range(width))
    baskets = enumerate(([names[place] for place in row] for row in places), 1)
    found = _baskets(engine, baskets, evolve(reading, layout=None, columns=None), scratch)
    return replace(found, layout="onehot", how="onehot")


def _baskets(
    engine: DuckDBEngine, baskets: Iterable[tuple[object, object]], reading: Reading, scratch: Path
) -> Transactions:
    reading.refuse("a list of baskets", "item", "by", "label", "where", "delimiter", "bins", "columns")
    if reading.named or reading.layout not in (None, "baskets", "list"):
        raise UsageError("A list of baskets has no columns or layout to choose. Give a data frame instead.")
    item_types, key_types = Types(), Types()

    def keyed() -> Iterator[list[object]]:
        for key, basket in baskets:
            if isinstance(basket, str | bytes | Mapping) or not isinstance(basket, Iterable):
                raise UsageError(f"Basket {key} is {basket!r:.60}. Each basket must be a list or set of items.")
            items = [item for item in basket if not is_missing(item)]
            item_types.note(items)
            key_types.note([key])
            yield [key, *items]

    path = write_arrays(keyed(), scratch / "baskets.jsonl")
    if nested := [cls for cls in item_types.classes if issubclass(cls, list | tuple | set | frozenset | dict)]:
        raise UsageError(f"An item cannot be a {nested[0].__name__}. Use text or numbers.")
    columns = [Column("tid", key_types.common), Column("items", f"{item_types.common}[]")]
    relation = engine.render("load/keyed_baskets", paths=[path], columns=columns)
    return replace(lay_out(engine, relation, columns, Plan("baskets", ("tid",), ("items",)), reading), how="baskets")


@contextmanager
def lookup(engine: DuckDBEngine, source: Any, column: str, scratch: Path) -> Iterator[str]:
    """A relation over a frame, or over a dict from each item to one value, to several, or to a dict of them."""
    if frames.is_frame(source):
        with frames.registered(engine, frames.readable(source)) as name:
            yield name
        return
    if streams.is_arrow(source) or streams.is_cursor(source):
        yield streams.from_stream(source, scratch)
        return
    if not (isinstance(source, Mapping) or is_a(source, "pandas", "Series")):
        raise UsageError(
            f"A {type(source).__name__} cannot say what items are. Give a path, a table, a frame or a dict."
        )

    def named(value: object) -> Mapping[object, object]:
        if isinstance(value, list | tuple):
            return {f"{column}_{place}": each for place, each in enumerate(value, 1)}
        return value if isinstance(value, Mapping) else {column: value}

    records = [(item, named(value)) for item, value in source.items()]
    header = list(dict.fromkeys(name for _, record in records for name in record)) or [column]
    cells = ([item, *map(record.get, header)] for item, record in records)
    yield spool_table(["item", *map(str, header)], in_batches(cells, len(header)), scratch / "rows.jsonl")
