"""Whole commands, from the start of the process to its end."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import duckdb

import sqlminer
from benchmarks import memory
from benchmarks.workloads import Workload

SHOP = Path(__file__).parent.parent / "fixtures" / "shop.csv"
MILLION_RULES = "--min-support 0.025% --min-confidence 0.07"
BY_STORE = "mine large.duckdb --query 'SELECT *, tid % 20 AS store FROM orders' --min-support 1% --db :memory:"
QUESTIONS = [
    "rules {db}",
    "rules {db} --rhs {item}",
    "rules {db} --min-confidence 0.065",
    "rules {db} --non-redundant",
    "rules {db} --significant --adjust bh",
    "rules {db} --measures all",
    "rules {db} --measures all -o rules.parquet",
    "rules {db} --value 1",
    "rules {db} --value 1 --sort value",
    "rules {db} -o rules.csv",
    "rules {db} -o rules.parquet",
    "rules {db} --limit 100000 -o rules.xlsx",
    "itemsets {db} --closed",
    "itemsets {db} --maximal",
    "itemsets {db} --generators",
    "levels {db} 3 --pruned",
    "why {db} {item}",
    "baskets {db} {item}",
    "recommend {db} {item}",
    "recommend {db} --query 'FROM orders WHERE tid < 20000' -o next.csv",
    "report {db} -o report.html",
]


def run(command, folder, rounds=3):
    """The median seconds and the peak memory in GB."""
    seconds = []
    for _ in range(rounds):
        started = perf_counter()
        arguments = [sys.executable, memory.__file__, *shlex.split(command)]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True)
        seconds.append(perf_counter() - started)
    return median(seconds), float(done.stderr.splitlines()[-1])


def _row(command, seconds, peak=None):
    return {"command": command, "seconds": f"{seconds:.2f}", "peak GB": f"{peak:.2f}" if peak else ""}


def whole_commands(data):
    with TemporaryDirectory(dir=data) as folder:
        shutil.copy(SHOP, folder)
        path = shutil.copy(Workload.parse("shop-1M,0.025%").database(data), Path(folder, "large.duckdb"))
        mine = f"mine large.duckdb {MILLION_RULES}"
        for command in ("--help", "mine shop.csv", "rules shop.duckdb", BY_STORE, f"{BY_STORE} --by store", mine):
            yield _row(f"`{command}`", *run(command, folder))
        large = sqlminer.open(path)
        [item] = large.itemsets(limit=1).fetch()[0].items
        for question in QUESTIONS:
            command = question.format(db="large.duckdb", item=item)
            yield _row(f"`{command}`", *run(command, folder))

        with duckdb.connect(path, read_only=True) as connection:
            connection.execute(f"CREATE TEMP TABLE ready AS {large.rules().sql}").fetchall()
            started = perf_counter()
            connection.execute(
                f"COPY (SELECT * REPLACE (to_json(lhs) AS lhs, to_json(rhs) AS rhs) FROM ready) TO '{folder}/ready.csv'"
            ).fetchall()
            yield _row(
                f"DuckDB's COPY of the same {large.stored.totals.rules:,} rules, ready and sorted, to CSV",
                perf_counter() - started,
            )


def scale(data):
    for source, limit in (("shop-30M", "1GB"), ("shop-30M", "4GB"), ("shop-300M", "4GB")):
        with TemporaryDirectory(dir=data) as folder:
            shutil.copy(Workload.parse(f"{source},0.1%").database(data), folder)
            command = f"mine {source}.duckdb --min-support 0.1% --memory-limit {limit}"
            yield _row(f"`{command}`", *run(command, folder, rounds=1))
