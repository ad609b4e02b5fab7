"""sqlminer beside the other miners.

Each first has a trial in a process of its own, which gives its peak memory and its answer, and which is
ended if it takes too long. Those in the running are then timed in turns in one process.
"""

import gc
import multiprocessing
import shutil
import zlib
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Timer
from time import perf_counter
from typing import NamedTuple

import duckdb

import sqlminer
from benchmarks.memory import peak_gb
from benchmarks.miners import MINERS, Task, sqlminer_in_memory
from benchmarks.workloads import Workload
from sqlminer import Plan

ROUNDS = 3
AT_A_GLANCE = ("rows", "sqlminer", "fastest native", "ratio")
SLOW_PEERS = ("mlxtend", "efficient-apriori")
# These take minutes on more rows than this.
SLOW_PEER_ROWS = 1_500_000


class Trial(NamedTuple):
    seconds: float
    peak_gb: float
    answer: tuple


@contextmanager
def prepared(workload, database, in_memory=True, scratch=None):
    with TemporaryDirectory(dir=scratch or database.parent) as folder, duckdb.connect() as connection:
        path = Path(shutil.copy(database, folder))
        connection.execute("SET enable_progress_bar = false")
        connection.execute(f"ATTACH '{database}' AS stored (READ_ONLY)")
        [(transactions,)] = connection.execute("SELECT count(DISTINCT tid) FROM stored.orders").fetchall()
        if in_memory:
            connection.execute("CREATE TABLE orders AS FROM stored.orders").fetchall()
        connection.execute("DETACH stored").fetchall()
        yield Task(connection, path, transactions, workload.min_count(transactions), workload.confidence)


def timed(miner, task, **options):
    gc.collect()
    started = perf_counter()
    answer = miner(task, **options)
    return perf_counter() - started, answer


def fingerprint(itemsets, rules, transactions):
    # PyFIM leaves out the itemsets that every transaction holds.
    kept = [(items, count) for items, count in itemsets if count < transactions]
    content = sum(zlib.crc32(repr((sorted(map(str, items)), count)).encode()) for items, count in kept)
    return len(kept), content, rules or 0


def _trial(name, workload, database, scratch, pipe):
    with prepared(workload, database, name != "sqlminer, file", scratch) as task:
        pipe.send("started")
        seconds, answer = timed(MINERS[name], task)
        pipe.send((seconds, peak_gb()))
        pipe.send(fingerprint(*answer(), task.transactions))


def trial(name, workload, database, patience):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    # A process that is killed cannot remove its own copy of the table.
    with TemporaryDirectory(dir=database.parent) as scratch:
        process = context.Process(target=_trial, args=(name, workload, database, scratch, theirs))
        process.start()
        theirs.close()
        try:
            ours.recv()
            return Trial(*ours.recv(), ours.recv()) if ours.poll(patience) else None
        finally:
            process.kill()
            process.join()


def compare(workload, database):
    """A row of the tables."""
    with duckdb.connect(database, read_only=True) as connection:
        [(rows,)] = connection.execute("SELECT count(*) FROM orders").fetchall()
    trials, cells = {}, dict.fromkeys(MINERS, "")
    for name in MINERS:
        if (name in SLOW_PEERS and rows > SLOW_PEER_ROWS) or (name == "PyFIM" and workload.confidence):
            continue
        # Time enough to settle each target: mlxtend is to be beaten tenfold, and eclat counts only if it wins.
        ours = trials["sqlminer"].seconds if trials else 600
        eclat = name == "rusket eclat" and "rusket fpgrowth" in trials
        patience = round(1 + (trials["rusket fpgrowth"].seconds if eclat else 15 * ours))
        if found := trial(name, workload, database, patience):
            trials[name] = found
        else:
            cells[name] = f"> {patience}"
    answers = {name: each.answer for name, each in trials.items()}
    if len(set(answers.values())) > 1:
        raise SystemExit(f"The miners disagree on {workload.title}: {answers}")

    native = [name for name in trials if not name.startswith("sqlminer") and name not in SLOW_PEERS]
    best = min((trials[name].seconds for name in native), default=0)
    racing = [name for name in trials if name.startswith("sqlminer") or trials[name].seconds < max(1.4 * best, 2)]
    with prepared(workload, database) as task:
        rounds = [{name: timed(MINERS[name], task)[0] for name in racing} for _ in range(ROUNDS)]
    seconds = {
        name: median(each[name] for each in rounds) if name in racing else trials[name].seconds for name in trials
    }
    cells.update({name: f"{seconds[name]:.2f}{'' if name in racing else '*'}" for name in trials})
    fastest = min(native, key=seconds.get, default=None)
    itemsets, _, rules = answers["sqlminer"]
    return {
        "workload": workload.title,
        "rows": f"{rows:,}",
        "itemsets": f"{itemsets:,}" + (f" + {rules:,} rules" if rules else ""),
        "sqlminer": cells.pop("sqlminer"),
        "fastest native": f"{cells[fastest]} ({fastest})" if fastest else "",
        "ratio": f"{seconds[fastest] / seconds['sqlminer']:.2f}" if fastest else "> 15",
        **cells,
        "peak GB: file / native": " / ".join(
            f"{trials[name].peak_gb:.1f}" for name in ("sqlminer, file", fastest) if name
        ),
    }


def tables(workloads, data):
    """The result at a glance, and then each miner's time."""
    rows = [compare(workload, workload.database(data)) for workload in workloads]
    yield [{name: row[name] for name in ("workload", *AT_A_GLANCE)} for row in rows]
    yield [{name: cell for name, cell in row.items() if name not in AT_A_GLANCE} for row in rows]


def compare_plans(workload, database):
    """The cost model's choice beside each way of counting that it could have chosen."""
    plans = {"chosen": Plan(), "masks": Plan("masks", "masks")} | {
        f"{pairs}, {covers}": Plan(pairs, covers)
        for pairs in ("baskets", "covers")
        for covers in ("projected", "whole")
    }
    row = {"workload": workload.title}
    with prepared(workload, database) as task:
        patience = 0.5 + 2 * timed(sqlminer_in_memory, task)[0]
        for name, plan in plans.items():
            alarm = Timer(patience, task.connection.interrupt)
            alarm.start()
            try:
                row[name] = f"{timed(sqlminer_in_memory, task, plan=plan)[0]:.2f}"
            except KeyboardInterrupt:
                row[name] = f"> {patience:.1f}"
            alarm.cancel()
    return row


def choosing(data):
    """A run that chooses its threshold, beside one that is given the same."""
    for source in ("huge-among-short", "shop-1M", "flat-1.5M", "200k-items-10M"):
        workload = Workload.parse(f"{source},1%")
        with prepared(workload, workload.database(data)) as task:

            def mine(task, **options):
                run = sqlminer.mine(task.connection, table="orders", **options)
                return {"min_count": run.min_count, "max_length": run.settings.max_length}

            options = mine(task)
            rounds = [(timed(mine, task)[0], timed(mine, task, **options)[0]) for _ in range(ROUNDS)]
        chosen, given = map(median, zip(*rounds, strict=True))
        times = {"chosen": f"{chosen:.2f}", "given": f"{given:.2f}", "ratio": f"{chosen / given:.1f}"}
        yield {"data": source, "minimum count": f"{options['min_count']:,}", **times}
