"""Throw-away PostgreSQL and Spark, on loopback, and one way to put rows into any engine."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from sqlminer.engines import connect

PASSWORD = "s3cret-pw"
_numbers = count(1)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder of PostgreSQL's server programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


@contextmanager
def postgres_server(*settings):
    """Yields the URL of its superuser."""
    programs, port = postgres_programs(), free_port()
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="sqlminer-postgres-") as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, user)

        def run(program, *arguments):
            subprocess.run(
                [programs / program, "-D", "data", *arguments],
                cwd=folder,
                user=user,
                check=True,
                capture_output=True,
            )

        run(
            "initdb",
            "-U",
            "owner",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        )
        options = [f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings]
        run("pg_ctl", "start", "-w", "-l", "log", "-o", " ".join(f"-c {option}" for option in options))
        try:
            yield f"postgresql://owner:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def spark_session(master="local[2]", **settings):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    with tempfile.TemporaryDirectory(prefix="sqlminer-spark-") as folder:
        settings = {
            "spark.sql.warehouse.dir": folder,
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "FATAL",
            **settings,
        }
        spark = SparkSession.builder.master(master).config(map=settings).getOrCreate()
        try:
            yield spark
        finally:
            spark.stop()


class Warehouse:
    """A connection or session, with a schema name that no other test uses."""

    def __init__(self, connection):
        self.connection = connection
        self.engine = connect(connection)
        self.schema = f"runs_{next(_numbers)}"

    def load(self, rows, columns=("tid", "item"), name=None):
        name = name or f"orders_{next(_numbers)}"
        query = self.engine.render("names/literal_table", columns=columns, rows=rows)
        self.engine.run(f"CREATE TABLE {self.engine.dialect.identifier(name)} AS {query}")
        return name

    def load_baskets(self, baskets):
        return self.load(lines(baskets))

    def mine(self, table, **options):
        import sqlminer

        return sqlminer.mine(self.connection, table=table, **{"schema": self.schema, **options})

    def select(self, relation, columns="*"):
        names = map(self.engine.dialect.identifier, (self.schema, relation))
        return self.engine.rows(f"SELECT {columns} FROM {'.'.join(names)}")

    def relations(self):
        return {relation.name for relation in self.engine.relations(self.schema)}


def lines(baskets):
    return [(tid, item) for tid, basket in enumerate(baskets) for item in basket or [None]]
