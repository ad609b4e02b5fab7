"""What it costs to mine through a driver, beside that driver's own fetch of the same rows."""

import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import duckdb
import sqlalchemy

import sqlminer
from benchmarks.warehouses import export, servers, timed


def _fetch_rows(cursor):
    cursor.execute("SELECT tid, item FROM orders")
    while cursor.fetchmany(2000):
        pass


def _fetch_arrow(cursor):
    cursor.execute("SELECT tid, item FROM orders")
    for _ in cursor.fetch_record_batch():
        pass


def rows(workload, database):
    import adbc_driver_postgresql.dbapi as adbc
    from pymysql.cursors import SSCursor

    with TemporaryDirectory() as folder:
        path = Path(folder, "orders.csv")
        count, min_count, _ = export(workload, database, path)
        lines = duckdb.read_csv(str(path), dtype={"item": "TEXT"}).to_arrow_table()

        def row(name, connection, fetch):
            with duckdb.connect(database, read_only=True) as stored, duckdb.connect() as local:
                local.from_arrow(stored.table("orders").to_arrow_table()).create("orders")
                actions = (
                    fetch,
                    lambda: sqlminer.mine(local, table="orders", min_count=min_count),
                    lambda: sqlminer.mine(connection, table="orders", min_count=min_count).close(),
                )
                rounds = [[timed(action)[0] for action in actions] for _ in range(3)]
            own, mining, whole = map(median, zip(*rounds, strict=True))
            figures = {"own fetch": own, "mining alone": mining, "through the driver": whole}
            figures["(through - mining) / fetch"] = (whole - mining) / own
            return {"driver": name, "rows": f"{count:,}"} | {key: f"{value:.2f}" for key, value in figures.items()}

        with (
            servers.mysql_server() as url,
            closing(sqlalchemy.create_engine(f"{url}?local_infile=1").raw_connection()) as lent,
        ):
            with lent.cursor() as cursor:
                cursor.execute("SET GLOBAL local_infile = 1")
                cursor.execute("CREATE TABLE orders (tid BIGINT, item VARCHAR(99))")
                cursor.execute(
                    f"LOAD DATA LOCAL INFILE '{path}' INTO TABLE orders FIELDS TERMINATED BY ',' IGNORE 1 LINES"
                )
            lent.commit()
            yield row("PyMySQL", lent.dbapi_connection, lambda: _fetch_rows(lent.cursor(SSCursor)))
        with servers.postgres_server() as url, adbc.connect(url) as connection, connection.cursor() as cursor:
            cursor.adbc_ingest("orders", lines)
            connection.commit()
            yield row("ADBC, PostgreSQL", connection, lambda: _fetch_arrow(cursor))
        with closing(sqlite3.connect(Path(folder, "orders.db"))) as connection:
            connection.execute("CREATE TABLE orders (tid INTEGER, item TEXT)")
            for batch in lines.to_batches(100_000):
                connection.executemany(
                    "INSERT INTO orders VALUES (?, ?)", zip(*batch.to_pydict().values(), strict=True)
                )
            connection.commit()
            yield row("sqlite3", connection, lambda: _fetch_rows(connection.cursor()))
