"""Throw-away servers, on loopback, and one way to put rows into any engine."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from getpass import getuser
from itertools import count
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from sqlminer import EngineError
from sqlminer.engines import connect
from sqlminer.store.publishing import LOG

PASSWORD = "s3cret-pw"
_numbers = count(os.getpid() * 10_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("It never happened.")


@contextmanager
def running(command, folder, is_ready, **options):
    """Yields the server's process, once it answers."""
    log = Path(folder, "server.log")
    with log.open("w") as out, subprocess.Popen(command, cwd=folder, stdout=out, stderr=out, **options) as server:
        try:
            wait_for(lambda: server.poll() is not None or is_ready(log.read_text()))
            assert server.poll() is None, log.read_text()[-3000:]
            yield server
        finally:
            server.kill()


@contextmanager
def relay(port):
    """Yields a port that leads to that one, and a function after which nothing answers there."""
    listener, open_sockets = socket.create_server(("127.0.0.1", 0)), []

    def carry(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                pair = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                open_sockets.extend(pair)
                for ends in (pair, pair[::-1]):
                    Thread(target=carry, args=ends, daemon=True).start()

    def cut():
        for each in (listener, *open_sockets):
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    Thread(target=accept, daemon=True).start()
    try:
        yield listener.getsockname()[1], cut
    finally:
        cut()


def conda_program(path):
    """A file under the folder that SQLMINER_TEST_SERVERS names, where conda-forge's packages were installed."""
    found = Path(os.environ.get("SQLMINER_TEST_SERVERS", ""), path)
    return found.resolve() if "SQLMINER_TEST_SERVERS" in os.environ and found.exists() else None


@contextmanager
def trino_server(heap="3g"):
    """Yields its URL. Its one catalog keeps tables in memory."""
    home, port = conda_program("opt/trino-server"), free_port()
    with tempfile.TemporaryDirectory(prefix="sqlminer-trino-") as folder:
        for name in ("plugin", "etc/catalog"):
            Path(folder, name).mkdir(parents=True)
        Path(folder, "plugin/memory").symlink_to(home / "plugin/memory")
        Path(folder, "etc/catalog/memory.properties").write_text("connector.name=memory\nmemory.max-data-per-node=4GB")
        settings = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.http.port": port,
            "http-server.log.enabled": "false",
            "discovery.uri": f"http://127.0.0.1:{port}",
            "plugin.dir": "plugin",
        }
        Path(folder, "config").write_text("\n".join(f"{name}={value}" for name, value in settings.items()))
        java = [conda_program("bin/java"), f"-Xmx{heap}", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=config"]
        command = [*java, "-cp", f"{home}/lib/*", "io.trino.server.TrinoServer"]
        with running(command, folder, lambda log: "SERVER STARTED" in log):
            url = f"trino://analyst@127.0.0.1:{port}/memory/default"
            # Its worker makes itself known a little later.
            wait_for(lambda: _takes_rows(connect(url)))
            yield url


def _takes_rows(engine):
    with suppress(EngineError):
        engine.run(
            "DROP TABLE IF EXISTS probe", "CREATE TABLE probe AS SELECT n FROM (VALUES 1, 2) AS t (n) GROUP BY n"
        )
        engine.run("SELECT * FROM probe", "DROP TABLE probe")
        return True
    return False


@contextmanager
def mysql_server():
    """Yields its SQLAlchemy URL, for a user who may do anything."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="sqlminer-mysql-") as folder:
        mysqld = [conda_program("bin/mysqld"), "--no-defaults", f"--datadir={folder}/data", f"--user={getuser()}"]
        subprocess.run([*mysqld, "--initialize-insecure"], check=True, capture_output=True)
        Path(folder, "start.sql").write_text(
            f"CREATE DATABASE shop;\nCREATE USER owner IDENTIFIED BY '{PASSWORD}';\n"
            "GRANT ALL ON *.* TO owner WITH GRANT OPTION;\n"
        )
        options = [f"--port={port}", "--bind-address=127.0.0.1", "--mysqlx=OFF", f"--socket={folder}/socket"]
        options += [f"--init-file={folder}/start.sql", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=0"]
        with running([*mysqld, *options], folder, lambda log: "ready for connections" in log):
            yield f"mysql+pymysql://owner:{PASSWORD}@127.0.0.1:{port}/shop"


@contextmanager
def pgbouncer(postgres_url):
    """Yields the URL of a pool of two connections, each of which a client has for one transaction at a time."""
    server, port = urlsplit(postgres_url), free_port()
    with tempfile.TemporaryDirectory(prefix="sqlminer-pgbouncer-") as folder:
        Path(folder).chmod(0o755)
        Path(folder, "pool.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={server.port} user=owner password={PASSWORD}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        with running([pgbouncer_program(), "pool.ini"], folder, lambda log: "process up" in log, user=user):
            yield f"postgresql://owner@127.0.0.1:{port}/postgres"


def pgbouncer_program():
    return shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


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
        self.random = "randCanonical()" if self.engine.dialect.name == "clickhouse" else "random()"
        self.schema = f"runs_{next(_numbers)}"

    def load(self, rows, columns=("tid", "item"), name=None):
        name = name or f"orders_{next(_numbers)}"
        query = self.engine.render("names/literal_table", columns=columns, rows=rows)
        self.engine.run(f"CREATE TABLE {self.engine.dialect.identifier(name)} AS {query}")
        return name

    def run(self, *statements):
        """Statements that may read the schema, which is made first."""
        self.engine.create_schema(self.schema)
        self.engine.run(*statements)

    def change(self, table, assignments=None, where="TRUE"):
        """Update the rows, or with no `assignments` delete them."""
        if self.engine.dialect.name == "clickhouse":
            change = f"UPDATE {assignments}" if assignments else "DELETE"
            self.engine.run(f"ALTER TABLE {table} {change} WHERE {where} SETTINGS mutations_sync = 2")
        else:
            self.engine.run(
                (f"UPDATE {table} SET {assignments}" if assignments else f"DELETE FROM {table}") + f" WHERE {where}"
            )

    def load_baskets(self, baskets):
        return self.load(lines(baskets))

    def mine(self, table, **options):
        import sqlminer

        return sqlminer.mine(self.connection, table=table, **{"schema": self.schema, **options})

    def select(self, relation, columns="*"):
        names = map(self.engine.dialect.identifier, (self.schema, relation))
        return self.engine.rows(f"SELECT {columns} FROM {'.'.join(names)}")

    def relations(self):
        return {relation.name for relation in self.engine.relations(self.schema)} - {LOG}


def lines(baskets):
    return [(tid, item) for tid, basket in enumerate(baskets) for item in basket or [None]]
