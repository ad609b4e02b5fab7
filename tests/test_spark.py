"""What is particular to Spark: Connect, separate executors, and publishing without transactions."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import SQLMINER
from oracle import TEXTBOOK
from servers import free_port, relay, wait_for

import sqlminer
from sqlminer import EngineError
from sqlminer.store.publishing import InStages


@pytest.fixture
def url(spark):
    return f"sc://127.0.0.1:{spark.connection.conf.get('spark.connect.grpc.binding.port')}"


def test_connect(spark, url, process):
    table, schema = spark.load_baskets(TEXTBOOK), ["--schema", spark.schema]
    done = process(
        "mine",
        f"{url}/;x-key=s3cret",
        "--table",
        table,
        "--min-count",
        "2",
        "--min-confidence",
        "0.7",
        *schema,
    )
    assert "13 itemsets, 6 rules" in done.stderr
    assert "s3cret" not in done.stderr
    assert len(json.loads(process("rules", url, *schema, "--format", "json").stdout)) == 6
    assert "nope" in process("rules", url, *schema, "--where", "nope", code=1).stderr
    assert "No Spark Connect server" in process("runs", f"sc://127.0.0.1:{free_port()}", code=1).stderr


def test_an_interrupt_cancels_the_job(spark, url):
    endless = "SELECT id AS tid, id AS item FROM range(0, 9000000000000, 1, 1) WHERE id < 99999 OR xxhash64(id) = 1"
    tracker = spark.connection.sparkContext.statusTracker()
    with subprocess.Popen([*SQLMINER, "mine", url, "--query", endless], stderr=subprocess.PIPE, text=True) as process:
        busy = 0
        while busy < 20 and process.poll() is None:
            busy = busy + 1 if tracker.getActiveJobsIds() else 0
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    wait_for(lambda: not tracker.getActiveJobsIds())


@pytest.fixture
def untuned(spark):
    """The settings that a run fits to its tables, unless the user has set them."""
    given = {
        name: spark.connection.conf.get(name) for name in ("spark.sql.adaptive.enabled", "spark.sql.shuffle.partitions")
    }
    for name in given:
        spark.connection.conf.unset(name)
    yield
    for name, value in given.items():
        spark.connection.conf.set(name, value)


def test_two_runs_at_once_leave_the_settings_as_they_were(spark, untuned):
    table, before = spark.load_baskets(TEXTBOOK), spark.connection.conf.getAll
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda count: spark.mine(table, min_count=count, max_length=2, run=f"at_{count}"), [2, 4]))
    assert sorted(spark.select("runs", "run, itemsets")) == [("at_2", 11), ("at_4", 6)]
    assert spark.connection.conf.getAll == before


def test_a_run_that_dies_publishing_is_finished_and_old_leftovers_go(spark, monkeypatch):
    table, small = spark.load_baskets(TEXTBOOK), {"max_length": 1, "rules": False}
    spark.mine(table, min_count=2, run="main", **small)
    with monkeypatch.context() as patch:
        patch.setattr(InStages, "show", lambda *_, **__: sys.exit())
        with pytest.raises(SystemExit):
            spark.mine(table, min_count=3, run="main", **small)
    assert len(spark.select("main_itemsets")) == 5

    comments = {
        "dead": "sqlminer run 0000dead 1",
        "busy": f"sqlminer run 0000b0b0 {int(time.time())}",
        "theirs": "hello",
    }
    for name, comment in comments.items():
        spark.engine.run(f"CREATE TABLE {spark.schema}.{name} (x INT) COMMENT '{comment}'")
    spark.mine(table, min_count=2, run="other", **small)
    assert len(spark.select("main_itemsets")) == 3
    assert spark.relations() & set(comments) == {"busy", "theirs"}


@contextmanager
def setting(spark, **settings):
    for name, value in settings.items():
        spark.connection.conf.set(name, value)
    try:
        yield
    finally:
        for name in settings:
            spark.connection.conf.unset(name)


@pytest.mark.slow
def test_a_platform_with_its_own_format_that_refuses_caching_and_settings(spark, untuned, monkeypatch):
    from pyspark.errors import PySparkException

    def refuse(*_, **__):
        raise PySparkException("[NOT_SUPPORTED] This is not available here.")

    table, schema = spark.load_baskets(TEXTBOOK), f"spark_catalog.{spark.schema}"
    own_ways = {
        "spark.sql.sources.default": "orc",
        "spark.sql.ansi.doubleQuotedIdentifiers": "true",
        "spark.sql.shuffle.partitions": "2",
    }
    with setting(spark, **own_ways), monkeypatch.context() as patch:
        # No Spark that can be installed refuses these, and none has a format that is not plain files.
        patch.setattr(type(spark.connection.range(1)), "cache", refuse)
        patch.setattr(type(spark.connection.conf), "set", refuse)
        patch.setattr(type(spark.engine), "_is_plain_files", lambda *_: False)
        for name in ("kept", "main", "main"):
            run = spark.mine(table, schema=schema, run=name, min_count=4, max_length=1 + (name == "main"), rules=False)
        assert len(run.itemsets().to_arrow()) == 6
        assert sorted(spark.select("runs", "run")) == [("kept",), ("main",)]
        assert not [name for name in spark.relations() if name.startswith(("transactions", "level"))]
        assert ("Provider", "orc", "") in spark.engine.rows(f"DESCRIBE EXTENDED {run.stored.tables['items']}")


def test_a_failure_while_streaming_names_its_cause(spark):
    with pytest.raises(EngineError, match="it went wrong"):
        list(spark.engine.stream("SELECT raise_error('it went wrong') FROM range(9)"))


def test_a_connect_server_that_goes_ends_the_run(spark, url):
    with relay(int(url.rpartition(":")[2])) as (port, cut), pytest.raises(EngineError, match="Spark was lost"):
        sqlminer.mine(f"sc://127.0.0.1:{port}", query="SELECT 1 AS tid, 1 AS item", progress=lambda _: cut())


def test_on_separate_executors_no_task_holds_most_of_the_data(java_and_pyspark):
    script = Path(__file__).with_name("spark_cluster.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-3000:]
    found = json.loads(done.stdout.splitlines()[-1])
    assert found["agrees"]
    assert found["executors"] == 2
    assert found["largest_task_rows"] < found["transactions"] / 2
    assert found["bytes_to_driver_per_task"] < 200_000
