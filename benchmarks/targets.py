"""Mining for one item on the rhs, beside PyFIM told the same."""

from statistics import median

import fim

import sqlminer
from benchmarks.miners import NUDGE, baskets_of
from benchmarks.peers import ROUNDS, prepared, timed
from benchmarks.workloads import Workload

# The target is the item with this rank, the most frequent first.
DEFAULT = [
    "census-50k,0.1%,confidence=0.5,target=12",
    "census-50k,0.04%,confidence=0.5,target=60",
    "census-50k,0.01%,confidence=0.5,target=12",
    "flat-1.5M,0.0053%,confidence=0.5,target=1",
    "shop-1M,0.008%,confidence=0.5,target=10",
    "shop-30M,0.01%,confidence=0.5,target=10",
]


def _sqlminer(task, item):
    run = sqlminer.mine(
        task.connection, table="orders", min_count=task.min_count, min_confidence=task.confidence, rhs_only=item
    )
    return lambda: (len(run.itemsets()), {(frozenset(row.lhs), row.count) for row in run.rules()})


def _pyfim(task, item, method):
    baskets, names = baskets_of(task)
    sides = {None: "a", list(names).index(item): "c"}
    # Mode o makes the support that of the whole rule, and not of its lhs.
    options = {"supp": -task.min_count, "conf": 100 * (task.confidence - NUDGE), "zmin": 2, "mode": "o"}
    rules = method(baskets, target="r", report="a", appear=sides, **options)
    return lambda: {(frozenset(names[list(lhs)]), count) for _, lhs, count in rules}


def compare(workload, database):
    with prepared(workload, database) as task:
        ranked = "SELECT item FROM orders GROUP BY item ORDER BY count(*) DESC, item LIMIT 1 OFFSET ?"
        [(item,)] = task.connection.execute(ranked, [workload.target - 1]).fetchall()
        itemsets, rules = _sqlminer(task, item)()
        trials = {method: timed(_pyfim, task, item=item, method=method) for method in (fim.fpgrowth, fim.eclat)}
        if any(answer() != rules for _, answer in trials.values()):
            raise SystemExit(f"The miners disagree on {workload.title}.")
        method = min(trials, key=lambda method: trials[method][0])
        rounds = [
            (timed(_sqlminer, task, item=item)[0], timed(_pyfim, task, item=item, method=method)[0])
            for _ in range(ROUNDS)
        ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    return {
        "workload": workload.title,
        "count": f"{task.min_count:,}",
        "wanted itemsets": f"{itemsets:,}",
        "rules": f"{len(rules):,}",
        "sqlminer": f"{ours:.2f}",
        "PyFIM": f"{theirs:.2f} ({method.__name__})",
        "ratio": f"{theirs / ours:.2f}",
    }


def rows(workloads, data, with_default):
    chosen = [*map(Workload.parse, DEFAULT * with_default), *(each for each in workloads if each.target)]
    return (compare(workload, workload.database(data)) for workload in chosen)
