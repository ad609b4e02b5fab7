"""The commands that count in rows, beside mining those rows, and again on ten times as many."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks import commands
from benchmarks.workloads import Workload

SIZES = {"1M rows": ("shop-2M", 3), "10M rows": ("shop-20M", 1)}
"""Each with its generator, and how often a command is timed."""
QUESTIONS = [
    "validate {db} new --run old",
    "validate {db} new --run old -o rules.parquet",
    "compare {db} old new",
    "compare {db} old new -o rules.parquet",
    "evaluate {db} carts --run old",
    "substitutes {db} --run old",
]


def _halves(source, path):
    """The tables old and new have every other basket, and carts has a fifth of new's."""
    with duckdb.connect(path) as connection:
        connection.execute(f"ATTACH '{source}' AS whole (READ_ONLY)")
        for table, condition in (("old", "tid % 2 = 0"), ("new", "tid % 2 = 1"), ("carts", "tid % 10 = 1")):
            connection.execute(f"CREATE TABLE {table} AS FROM whole.orders WHERE {condition}").fetchall()


def _seconds(source, rounds, data):
    with TemporaryDirectory(dir=data) as folder:
        _halves(Workload.parse(f"{source},1%").database(data), Path(folder, "halves.duckdb"))
        mine = f"mine halves.duckdb {commands.MILLION_RULES} --table"
        commands.run(f"{mine} new", folder, rounds=1)
        timed = [f"{mine} old", *(question.format(db="halves.duckdb") for question in QUESTIONS)]
        seconds = {f"`{command}`": commands.run(command, folder, rounds=rounds)[0] for command in timed}
        with duckdb.connect(Path(folder, "halves.duckdb"), read_only=True) as connection:
            [(rules,)] = connection.sql("SELECT rules FROM sqlminer.runs WHERE run = 'old'").fetchall()
    return seconds, rules


def rows(data):
    measured = {size: _seconds(*how, data) for size, how in SIZES.items()}
    for command in next(iter(measured.values()))[0]:
        row = {"command": command}
        for size, (seconds, rules) in measured.items():
            mining = next(iter(seconds.values()))
            row[f"{size}, {rules:,} rules"] = f"{seconds[command]:.2f} ({seconds[command] / mining:.2f})"
        yield row
