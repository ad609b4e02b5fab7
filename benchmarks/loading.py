"""Reading a file into (tid, item) rows, beside DuckDB's own read of it."""

from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import duckdb

from benchmarks.workloads import Workload
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.engines.workspace import Workspace
from sqlminer.model.reading import Reading
from sqlminer.sources.data import load

READ_CSV = "FROM read_csv('{path}')"
READ_BASKETS = """
    SELECT tid, unnest(string_split(line, ',')) AS item
    FROM (SELECT row_number() OVER () AS tid, line FROM read_csv('{path}', columns = {{line: VARCHAR}}, delim = ''))"""
FILES = {
    "30M rows of (tid, item)": ("FROM orders", "", READ_CSV),
    "the same with quantity and price": (
        "SELECT *, 1 + tid % 5 AS quantity, hash(item) % 2000 / 100 AS price FROM orders",
        "",
        READ_CSV,
    ),
    "3M ragged baskets": (
        "SELECT string_agg(item, ',') FROM orders GROUP BY tid",
        "(HEADER false, QUOTE '')",
        READ_BASKETS,
    ),
}


def _seconds(load, path):
    with closing(MemoryEngine()) as engine:
        started = perf_counter()
        load(Workspace(engine, "main"), path)
        return perf_counter() - started


def _as_sqlminer_does(work, path):
    load(work, path, Reading())


def loading(data):
    with TemporaryDirectory(dir=data) as folder:
        path = Path(folder, "orders.csv")
        for title, (rows, options, read) in FILES.items():
            with duckdb.connect(Workload.parse("shop-30M,1%").database(data), read_only=True) as connection:
                connection.execute(f"COPY ({rows}) TO '{path}' {options}").fetchall()

            def as_duckdb_does(work, path, read=read):
                work.create("transactions", read.format(path=path))

            ours, theirs = (
                median(_seconds(load, path) for _ in range(3)) for load in (_as_sqlminer_does, as_duckdb_does)
            )
            yield {"file": title, "sqlminer": f"{ours:.1f}", "DuckDB": f"{theirs:.1f}", "ratio": f"{ours / theirs:.1f}"}
