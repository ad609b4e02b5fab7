"""The parts of the benchmark run, on next to no data, apart from those for Spark and Trino.

Nothing here looks at a time.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from conftest import ROOT, SHOP

for package in ("efficient_apriori", "fim", "mlxtend", "psutil", "rusket"):
    pytest.importorskip(package, reason="needs the benchmark extra")


@pytest.mark.parametrize(
    ("part", "needs", "cell"),
    [
        ("peers", None, "92"),
        ("plans", None, "shop, 5%"),
        ("targets", None, "60"),
        ("postgres", "postgres_url", "92"),
        ("clickhouse", "clickhouse_client", "92"),
        ("drivers", "mysql_url", "sqlite3"),
    ],
)
def test_a_part_that_takes_workloads(request, part, needs, cell):
    if needs:
        request.getfixturevalue(needs)
    workload = f"{SHOP},5%" + ",confidence=0.5,target=1" * (part == "targets")
    command = [sys.executable, "-m", "benchmarks", workload, "--only", "--once", "--part", part]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    assert f"| {cell} |" in done.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("part", "rows"), [("commands", 28), ("recounts", 7), ("choosing", 4), ("scale", 3), ("loading", 3)]
)
def test_a_part_that_has_its_own_data(monkeypatch, part, rows):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks import __main__, commands, data, recounts, workloads

    for name in workloads.GENERATED:
        monkeypatch.setitem(workloads.GENERATED, name, data.shop(20_000, items=3000, mean_size=2))
    monkeypatch.setattr(commands, "MILLION_RULES", "--min-support 0.5% --min-confidence 0.07")
    monkeypatch.setattr(recounts, "SIZES", {"few rows": ("shop-2M", 1)})
    monkeypatch.setattr(commands, "run", partial(commands.run, rounds=1))
    assert len(list(__main__.rows_of(part, [], Path.cwd()))) == rows
