"""Times sqlminer, and prints Markdown tables. See docs/performance.md.

A workload is SOURCE,SUPPORT[,confidence=C][,target=RANK][,tid=COL][,item=COL]. SOURCE is a file or a generator's name.
"""

import argparse
import platform
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.workloads import DEFAULT, GENERATED, Workload

PARTS = ["peers", "targets", "plans", "choosing", "commands", "recounts", "scale", "loading"]
PARTS += ["postgres", "spark", "clickhouse", "trino", "drivers"]
PACKAGES = ["sqlminer", "duckdb", "rusket", "pyfim", "mlxtend", "efficient-apriori"]


def rows_of(part, workloads, data):
    # Each part imports only the packages that it needs.
    if part in ("commands", "scale"):
        from benchmarks import commands

        return commands.whole_commands(data) if part == "commands" else commands.scale(data)
    if part == "recounts":
        from benchmarks import recounts

        return recounts.rows(data)
    if part == "loading":
        from benchmarks.loading import loading

        return loading(data)
    if part in ("plans", "choosing"):
        from benchmarks import peers

        if part == "choosing":
            return peers.choosing(data)
        measure = peers.compare_plans
    else:
        from benchmarks import warehouses

        measure = getattr(warehouses, part)
    return (measure(workload, workload.database(data)) for workload in workloads)


def tables_of(part, workloads, data, with_default):
    if part == "targets":
        from benchmarks import targets

        return [targets.rows(workloads, data, with_default)]
    if part == "drivers":
        from benchmarks import drivers

        return [(row for workload in workloads for row in drivers.rows(workload, workload.database(data)))]
    if part != "peers":
        return [rows_of(part, workloads, data)]
    from benchmarks import peers

    return peers.tables(workloads, data)


def print_table(rows):
    for number, row in enumerate(rows):
        if not number:
            print(f"\n| {' | '.join(row)} |\n|{'---|' * len(row)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, epilog=f"Generators: {', '.join(GENERATED)}"
    )
    parser.add_argument("workloads", nargs="*", help="to run after the generated ones")
    parser.add_argument("--only", action="store_true", help="leave the generated workloads out")
    parser.add_argument("--part", action="append", choices=PARTS, help="what to measure (default: peers)")
    parser.add_argument("--data", type=Path, help="keep the prepared tables in this folder, for next time")
    parser.add_argument("--once", action="store_true", help="in a warehouse, time one round and not three")
    arguments = parser.parse_args()
    if arguments.once:
        from benchmarks import warehouses

        warehouses.ROUNDS = 1
    workloads = [Workload.parse(text) for text in ([] if arguments.only else DEFAULT) + arguments.workloads]
    memory = psutil.virtual_memory().total / 2**30
    print(", ".join(f"{package} {version(package)}" for package in PACKAGES), end="; ")
    print(f"Python {platform.python_version()}; {psutil.cpu_count()} cores, {memory:.0f} GB")
    with TemporaryDirectory() as folder:
        data = (arguments.data or Path(folder)).resolve()
        data.mkdir(exist_ok=True)
        for part in arguments.part or ["peers"]:
            for table in tables_of(part, workloads, data, not arguments.only):
                print_table(table)


if __name__ == "__main__":
    main()
