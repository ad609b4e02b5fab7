"""Each miner, from the DuckDB table `orders` to its answer, by the quickest way that we found.

A miner returns a function that lists its itemsets as (items, count), and its number of rules. Listing is
for the check that all agree, and is not timed.
"""

import warnings
from typing import NamedTuple

import duckdb
import efficient_apriori
import fim
import numpy as np
import pandas as pd
import rusket
from mlxtend import frequent_patterns
from scipy import sparse

import sqlminer

warnings.simplefilter("ignore")
# Peers compare floats, and would lose what sits exactly on a threshold.
NUDGE = 1e-9


class Task(NamedTuple):
    connection: duckdb.DuckDBPyConnection
    path: str
    transactions: int
    min_count: int
    confidence: float | None

    @property
    def support(self):
        return (self.min_count - 0.5) / self.transactions


def _sqlminer(source, task, **options):
    rules = {"min_confidence": task.confidence} if task.confidence else {"rules": False}
    run = sqlminer.mine(source, table="orders", min_count=task.min_count, max_rows=10**8, **rules, **options)
    return lambda: ([(row.items, row.count) for row in run.itemsets().fetch()], run.stored.totals.rules)


def sqlminer_in_memory(task, **options):
    return _sqlminer(task.connection, task, **options)


def sqlminer_in_file(task):
    return _sqlminer(task.path, task)


def _coded(task):
    """A query of integer (tid, code), and the item of each code."""
    connection = task.connection
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE codes AS "
        "SELECT item, (row_number() OVER () - 1)::INT AS code FROM (SELECT DISTINCT item FROM orders)"
    ).fetchall()
    names = connection.sql("SELECT item FROM codes ORDER BY code").to_arrow_table()["item"].to_numpy()
    is_text = str(connection.sql("SELECT tid FROM orders").types[0]) == "VARCHAR"
    return (
        f"SELECT {'hash(tid) >> 1' if is_text else 'tid'} AS tid, code FROM orders JOIN codes USING (item)",
        names,
    )


def _columns(task):
    query, names = _coded(task)
    table = task.connection.sql(f"SELECT tid::BIGINT AS tid, code FROM ({query})").to_arrow_table()
    return table["tid"].to_numpy(), table["code"].to_numpy(), names


def baskets_of(task):
    query, names = _coded(task)
    return task.connection.sql(f"SELECT list(code) FROM ({query}) GROUP BY tid").to_arrow_table()[0].to_pylist(), names


def _from_frame(frame, names, task, rules):
    itemsets = zip(frame["itemsets"], frame["support"], strict=True)
    return [
        ([names[int(code)] for code in codes], round(support * task.transactions)) for codes, support in itemsets
    ], rules


def _rusket(task, method):
    tids, codes, names = _columns(task)
    miner = rusket.FPMiner(len(names), max_ram_mb=None, hint_n_transactions=task.transactions).add_chunk(tids, codes)
    frame = miner.mine(task.support, method=method, use_colnames=False)
    rules = task.confidence and len(
        rusket.association_rules(frame, task.transactions, metric="confidence", min_threshold=task.confidence - NUDGE)
    )
    return lambda: _from_frame(frame, names, task, rules)


def pyfim(task):
    baskets, names = baskets_of(task)
    found = fim.fpgrowth(baskets, supp=-task.min_count, report="a")
    return lambda: ([(names[list(codes)], count) for codes, count in found], None)


def mlxtend(task):
    tids, codes, names = _columns(task)
    matrix = sparse.csc_array((np.ones(len(codes), bool), (pd.factorize(tids)[0], codes)))
    # A dense frame is faster, where it fits.
    fits = task.transactions * len(names) < 10**8
    onehot = pd.DataFrame(matrix.toarray()) if fits else pd.DataFrame.sparse.from_spmatrix(matrix)
    frame = frequent_patterns.fpgrowth(onehot, task.support)
    rules = task.confidence and len(
        frequent_patterns.association_rules(frame, task.transactions, min_threshold=task.confidence - NUDGE)
    )
    return lambda: _from_frame(frame, names, task, rules)


def efficient(task):
    baskets, names = baskets_of(task)
    levels, n = efficient_apriori.itemsets_from_transactions(baskets, task.support, max_length=100)
    rules = task.confidence and sum(
        1 for _ in efficient_apriori.generate_rules_apriori(levels, task.confidence - NUDGE, n)
    )
    return lambda: (
        [(names[list(codes)], count) for level in levels.values() for codes, count in level.items()],
        rules,
    )


MINERS = {
    "sqlminer": sqlminer_in_memory,
    "sqlminer, file": sqlminer_in_file,
    "rusket fpgrowth": lambda task: _rusket(task, "fpgrowth"),
    "rusket eclat": lambda task: _rusket(task, "eclat"),
    "PyFIM": pyfim,
    "mlxtend": mlxtend,
    "efficient-apriori": efficient,
}
