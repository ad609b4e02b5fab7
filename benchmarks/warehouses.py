"""sqlminer in each warehouse, beside what their users have already, and beside mining a copy."""

import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import duckdb

import sqlminer
from sqlminer.engines import connect

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import servers

ROUNDS = 3
BASELINE_PATIENCE = 12
"""The textbook join is cut off when it is this many times behind."""


def timed(action):
    started = perf_counter()
    answer = action()
    return perf_counter() - started, answer


def export(workload, database, path):
    with duckdb.connect(database, read_only=True) as connection:
        [(rows, transactions)] = connection.execute("SELECT count(*), count(DISTINCT tid) FROM orders").fetchall()
        connection.execute(f"COPY orders TO '{path}'").fetchall()
    return rows, workload.min_count(transactions), transactions


def _in_place_and_copied(connection, min_count):
    options = {"table": "orders", "min_count": min_count, "rules": False}
    in_place, run = timed(lambda: sqlminer.mine(connection, **options))
    copied, copy = timed(lambda: sqlminer.mine(connection, db=":memory:", **options))
    itemsets = {(tuple(row.items), row.count) for row in run.itemsets().fetch()}
    assert itemsets == {(tuple(row.items), row.count) for row in copy.itemsets().fetch()}
    return in_place, copied, len(itemsets)


def textbook(connection, min_count):
    """Apriori as the papers write it in SQL: each level is counted by a k-way join with the transactions."""
    connection.execute(
        f"""CREATE TEMP TABLE f1 AS SELECT item AS i1 FROM orders
        GROUP BY item HAVING count(DISTINCT tid) >= {min_count};
        CREATE TEMP TABLE t AS SELECT DISTINCT tid, item FROM orders JOIN f1 ON i1 = item;
        CREATE INDEX ON t (item, tid); CREATE INDEX ON t (tid, item); ANALYZE t, f1"""
    )
    for k in count(2):
        yield
        items = [f"i{j}" for j in range(1, k + 1)]
        own = [f"a.{item}" for item in items[:-1]] + [f"b.i{k - 1}"]
        same_prefix = "".join(f"a.{item} = b.{item} AND " for item in items[:-2])
        subsets = "".join(f" AND ({', '.join(own[:j] + own[j + 1 :])}) IN (TABLE f{k - 1})" for j in range(k - 2))
        connection.execute(
            f"""CREATE TEMP TABLE c{k} ({", ".join(items)}) AS SELECT {", ".join(own)} FROM f{k - 1} a, f{k - 1} b
            WHERE {same_prefix}a.i{k - 1} < b.i{k - 1}{subsets}; ANALYZE c{k}"""
        )
        yield
        joins = "".join(f" JOIN t t{j} ON t{j}.item = i{j} AND t{j}.tid = t1.tid" for j in range(2, k + 1))
        made = connection.execute(
            f"""CREATE TEMP TABLE f{k} AS SELECT {", ".join(items)} FROM c{k} JOIN t t1 ON t1.item = i1{joins}
            GROUP BY {", ".join(items)} HAVING count(*) >= {min_count}"""
        )
        if not made.rowcount:
            return
        connection.execute(f"ANALYZE f{k}")


def postgres(workload, database):
    import psycopg

    with (
        TemporaryDirectory() as folder,
        servers.postgres_server() as url,
        psycopg.connect(url, autocommit=True) as connection,
        ExitStack() as stack,
    ):
        path = Path(folder, "orders.csv")
        rows, min_count, _ = export(workload, database, path)
        connection.execute("CREATE TABLE orders (tid BIGINT, item TEXT)")
        with connection.cursor().copy("COPY orders FROM STDIN (FORMAT csv, HEADER)") as copy:
            copy.write(path.read_bytes())
        connection.execute("VACUUM ANALYZE orders")
        in_place, copied, itemsets = _in_place_and_copied(connection, min_count)

        # The baseline gets the memory that sqlminer takes, in a session that has yet to use a temporary table.
        connection = stack.enter_context(psycopg.connect(url, autocommit=True))
        connection.execute("SET work_mem = '128MB'; SET temp_buffers = '256MB'; SET jit = off")
        started, patience = perf_counter(), BASELINE_PATIENCE * in_place
        try:
            for _ in textbook(connection, min_count):
                left = patience - (perf_counter() - started)
                connection.execute(f"SET statement_timeout = {max(1, round(left * 1000))}")
            baseline, cut = perf_counter() - started, ""
        except psycopg.errors.QueryCanceled:
            baseline, cut = patience, "> "
    return _row("PostgreSQL", "textbook k-way join", workload, rows, itemsets, in_place, copied, baseline, cut)


def spark(workload, database):
    from pyspark.ml.fpm import FPGrowth

    with TemporaryDirectory() as folder, servers.spark_session(**{"spark.driver.memory": "8g"}) as session:
        path = Path(folder, "orders.parquet")
        rows, min_count, transactions = export(workload, database, path)
        session.read.parquet(str(path)).write.saveAsTable("orders")

        def mllib():
            baskets = session.sql("SELECT collect_set(item) AS items FROM orders GROUP BY tid")
            return FPGrowth(minSupport=(min_count - 0.5) / transactions).fit(baskets).freqItemsets.count()

        rounds = [(*_in_place_and_copied(session, min_count), *timed(mllib)) for _ in range(ROUNDS)]
        in_place, copied, itemsets, baseline, found = map(median, zip(*rounds, strict=True))
        assert found == itemsets
    row = _row("Spark", "MLlib FPGrowth", workload, rows, itemsets, in_place, copied, baseline, "")
    return row | {"first round: in place, baseline": f"{rounds[0][0]:.1f}, {rounds[0][3]:.1f}"}


def _beside_the_self_join(name, workload, connection, rows, min_count, table_options=""):
    """Users write this join by hand, and stop at pairs. It is spared removing repeated rows, so give it none."""
    engine, options = connect(connection), {"table": "orders", "min_count": min_count}

    def self_join():
        engine.run(
            "DROP TABLE IF EXISTS pairs",
            f"""CREATE TABLE pairs {table_options} AS SELECT a.item AS item_1, b.item AS item_2, count(*) AS n
            FROM orders AS a JOIN orders AS b ON a.tid = b.tid AND a.item < b.item
            GROUP BY a.item, b.item HAVING count(*) >= {min_count}""",
        )

    rounds = []
    for _ in range(ROUNDS):
        baseline, _ = timed(self_join)
        whole, run = timed(lambda: sqlminer.mine(connection, **options))
        itemsets = len(run.itemsets())
        pairs, run = timed(lambda: sqlminer.mine(connection, max_length=2, **options))
        rounds.append((baseline, pairs, whole))
    assert {row[:3] for row in run.level(2)} == set(engine.rows("SELECT * FROM pairs"))
    baseline, pairs, whole = map(median, zip(*rounds, strict=True))
    return {
        "engine": name,
        "workload": workload.title,
        "rows": f"{rows:,}",
        "self-join": f"{baseline:.1f}",
        "--max-length 2": f"{pairs:.1f}",
        "× self-join": f"{baseline / pairs:.1f}",
        "all lengths": f"{whole:.1f}",
        "itemsets": f"{itemsets:,}",
    }


def clickhouse(workload, database):
    import clickhouse_connect

    with TemporaryDirectory() as folder, clickhouse_connect.get_client(interface="chdb", path=folder) as client:
        path, table_options = Path(folder, "orders.parquet"), "ENGINE = MergeTree ORDER BY ()"
        rows, min_count, _ = export(workload, database, path)
        columns = "SELECT assumeNotNull(tid) AS tid, assumeNotNull(item) AS item"
        client.command(f"CREATE TABLE orders ENGINE = MergeTree ORDER BY tid AS {columns} FROM file('{path}')")
        client.command("OPTIMIZE TABLE orders FINAL")
        return _beside_the_self_join("ClickHouse", workload, client, rows, min_count, table_options)


def trino(workload, database):
    with TemporaryDirectory() as folder, servers.trino_server(heap="12g") as url:
        path, engine = Path(folder, "orders.parquet"), connect(url)
        rows, min_count, _ = export(workload, database, path)
        engine.run("CREATE TABLE orders (tid BIGINT, item VARCHAR)")
        lines = duckdb.connect().execute(f"SELECT tid, item::TEXT FROM '{path}'")
        while batch := lines.fetchmany(25_000):
            text = engine.dialect.literal("|".join(f"{tid}\t{item}" for tid, item in batch))
            engine.run(
                "INSERT INTO orders SELECT CAST(split_part(line, chr(9), 1) AS BIGINT), split_part(line, chr(9), 2) "
                f"FROM UNNEST(split({text}, '|')) AS lines (line)"
            )
        return _beside_the_self_join("Trino", workload, engine.connection, rows, min_count)


def _row(engine, rival, workload, rows, itemsets, in_place, copied, baseline, cut):
    return {
        "engine": engine,
        "workload": workload.title,
        "rows": f"{rows:,}",
        "itemsets": f"{itemsets:,}",
        "in place": f"{in_place:.1f}",
        "with --db": f"{copied:.1f}",
        "baseline": f"{cut}{baseline:.1f} ({rival})",
        "× baseline": f"{cut}{baseline / in_place:.1f}",
    }
