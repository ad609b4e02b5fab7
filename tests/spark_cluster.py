"""Mines on two executor processes, with one item in nearly every basket, and prints what the tasks did."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from servers import spark_session

import sqlminer

TRANSACTIONS = 200_000
ORDERS = f"""
    SELECT
        id AS tid,
        CASE WHEN slot = 0 AND id % 50 > 0 THEN 0 ELSE 1 + (id * id % 1009 + slot * slot * id % 13) % 12 END AS item
    FROM range({TRANSACTIONS}) AS baskets (id) CROSS JOIN range(4) AS slots (slot)
"""

with TemporaryDirectory() as folder:
    settings = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": folder,
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        # Scaled down with the data, as if it were a thousand times larger.
        "spark.sql.shuffle.partitions": "16",
        "spark.sql.adaptive.enabled": "true",
        "spark.sql.leafNodeDefaultParallelism": "16",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "64k",
        "spark.sql.adaptive.coalescePartitions.minPartitionSize": "32k",
    }
    # By name, the popular item comes first, so that nearly every transaction falls to its projection.
    options = {
        "query": ORDERS,
        "min_support": 0.01,
        "max_length": 3,
        "order": "name",
        "plan": sqlminer.Plan("baskets", "projected"),
    }
    with spark_session("local-cluster[2,1,1024]", **settings) as spark:
        rules = sqlminer.mine(spark, **options).rules().fetch()
    events = [json.loads(line) for log in Path(folder).glob("app-*") for line in log.read_text().splitlines()]

tasks = [event for event in events if event["Event"] == "SparkListenerTaskEnd" and "Task Metrics" in event]
metrics = [task["Task Metrics"] for task in tasks]
found = {
    "agrees": rules == sqlminer.mine(duckdb.connect(), **options).rules().fetch() != [],
    "transactions": TRANSACTIONS,
    "executors": len({task["Task Info"]["Executor ID"] for task in tasks}),
    "largest_task_rows": max(each["Shuffle Read Metrics"]["Total Records Read"] for each in metrics),
    "bytes_to_driver_per_task": max(each["Result Size"] for each in metrics),
}
print(json.dumps(found))
