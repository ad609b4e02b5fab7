import io
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, settings
from servers import (
    Warehouse,
    conda_program,
    free_port,
    mysql_server,
    postgres_programs,
    postgres_server,
    spark_session,
    trino_server,
)

from sqlminer.cli import main
from sqlminer.engines import connect

ROOT = Path(__file__).parent.parent
SHOP = ROOT / "fixtures" / "shop.csv"
SQLMINER = [sys.executable, "-m", "sqlminer"]
THOROUGH = bool(os.environ.get("CI"))
ALL_ON_TRINO = bool(os.environ.get("SQLMINER_TEST_ALL_ON_TRINO"))
# On tiny tables, Java's optimising compiler takes far more time than it saves.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"
# On tiny tables, compiling and replanning take far longer than the rows do. The test on a cluster keeps the defaults.
SPARK_FOR_TINY_TABLES = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": "1000",
}

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=7 if THOROUGH else 4,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    seen, kept, left_out = Counter(), [], []
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        fixtures = {*item.fixturenames, parameters.get("every_engine"), parameters.get("quick_engine")}
        is_shared = "every_engine" in fixtures
        is_spare = item.get_closest_marker("sampled") and seen[item.originalname] % 5
        case = item.originalname, parameters.get("every_engine"), parameters.get("quick_engine")
        is_further = not item.get_closest_marker("sampled") and seen[case] % 4
        can_wait = item.get_closest_marker("slow") or is_spare or is_further or fixtures & {"clickhouse", "trino"}
        is_chosen = not (is_shared and "trino" in fixtures) or item.get_closest_marker("on_trino") or ALL_ON_TRINO
        is_chosen = is_chosen and not (is_spare and "clickhouse" in fixtures)
        is_chosen = is_chosen and not ("spark" in fixtures and item.get_closest_marker("not_on_spark"))
        (kept if is_chosen and (THOROUGH or not can_wait) else left_out).append(item)
        seen.update([item.originalname, case])
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process, and checks how it exits."""

    def run(*arguments, code=0, input=""):
        monkeypatch.setattr(sys, "argv", ["sqlminer", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        done = subprocess.CompletedProcess(arguments, ended.value.code or 0, *capsys.readouterr())
        assert done.returncode == code, done.stderr
        return done

    on_terminate = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def process():
    """As `cli`, in a process of its own: for locks, limits and real streams."""

    def run(*arguments, code=0, **options):
        done = subprocess.run([*SQLMINER, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def postgres_url():
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    if not postgres_programs():
        pytest.skip("needs PostgreSQL's server programs (Debian: apt install postgresql)")
    with postgres_server("fsync=off") as url:
        yield url


@pytest.fixture(scope="session")
def mysql_url():
    pytest.importorskip("pymysql", reason="needs PyMySQL")
    if not conda_program("bin/mysqld"):
        pytest.skip("needs conda-forge's mysql-server in the folder that SQLMINER_TEST_SERVERS names")
    with mysql_server() as url:
        yield url


@pytest.fixture(scope="session")
def java_and_pyspark():
    pytest.importorskip("pyspark", reason="needs the spark extra")
    if not shutil.which("java"):
        pytest.skip("needs Java 17 or newer")
    os.environ.setdefault("JAVA_TOOL_OPTIONS", QUICK_JAVA)


@pytest.fixture(scope="session")
def spark_session_with_connect(java_and_pyspark):
    connect = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(free_port()),
    }
    with spark_session(**connect, **SPARK_FOR_TINY_TABLES, **{"spark.driver.memory": "3g"}) as session:
        yield session


@pytest.fixture
def duck():
    with duckdb.connect() as connection:
        yield Warehouse(connection)


@pytest.fixture
def postgres(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield Warehouse(connection)


@pytest.fixture
def spark(spark_session_with_connect):
    return Warehouse(spark_session_with_connect)


@pytest.fixture(scope="session")
def clickhouse_client():
    pytest.importorskip("chdb", reason="needs clickhouse-connect[chdb]")
    import clickhouse_connect

    with clickhouse_connect.get_client(interface="chdb", settings={"fsync_metadata": 0}) as client:
        yield client


@pytest.fixture
def clickhouse(clickhouse_client):
    warehouse = Warehouse(clickhouse_client)
    yield warehouse
    warehouse.engine.run(f"DROP DATABASE IF EXISTS {warehouse.engine.qualify(warehouse.schema)} SYNC")


@pytest.fixture(scope="session")
def trino_url():
    pytest.importorskip("trino", reason="needs the trino extra")
    if not conda_program("opt/trino-server"):
        pytest.skip("needs conda-forge's trino-server in the folder that SQLMINER_TEST_SERVERS names")
    os.environ.setdefault("JAVA_TOOL_OPTIONS", QUICK_JAVA)
    with trino_server() as url:
        yield url


@pytest.fixture
def trino(trino_url):
    return Warehouse(connect(trino_url).connection)


@pytest.fixture(params=["duck", "postgres", "spark", "clickhouse", "trino"])
def every_engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["duck", "postgres", "clickhouse"])
def quick_engine(request):
    """Spark and Trino take seconds for each run, so they get only the tests that use `every_engine`."""
    return request.getfixturevalue(request.param)
