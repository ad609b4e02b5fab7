"""Spark SQL, through a caller's SparkSession or Spark Connect."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from py4j.protocol import Py4JError
from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, types

from sqlminer.engines.base import Column, Engine, Relation, spool_json
from sqlminer.engines.dialects import SPARK
from sqlminer.engines.spark_tuning import Tuning
from sqlminer.model.errors import EngineError, SqlminerError, UsageError

_DUCKDB_TYPES = {
    "timestamp": "TIMESTAMPTZ",
    "timestamp_ntz": "TIMESTAMP",
    "int": "INTEGER",
    **{name: name.upper() for name in ("boolean", "tinyint", "smallint", "bigint", "float", "double", "date")},
}
_CONNECT_SECONDS = 10
_SERVER_IS_GONE = re.compile(r"StatusCode\.UNAVAILABLE|RETRIES_EXCEEDED")


def connect(target: object) -> "SparkEngine":
    if not isinstance(target, str):
        return SparkEngine(cast(SparkSession, target), "Spark", owned=False)
    import grpc
    from pyspark.sql.connect.client import DefaultChannelBuilder
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    # What follows the address may be a token.
    address = re.fullmatch(r"(sc://[\w.\[\]:-]+)(/.*)?", target)
    try:
        if not address:
            raise ValueError
        with DefaultChannelBuilder(target).toChannel() as channel:
            # Left to itself, the client would retry for ten minutes.
            grpc.channel_ready_future(channel).result(timeout=_CONNECT_SECONDS)
    except (PySparkException, ValueError):
        raise UsageError("The Spark Connect URL is not valid. Its form is sc://HOST:PORT/;name=value.") from None
    except grpc.FutureTimeoutError:
        raise SqlminerError(f"No Spark Connect server answers at {address and address[1]}.") from None
    engine = SparkEngine(cast(SparkSession, ConnectSession.builder.remote(target).create()), address[1], owned=True)
    # A few seconds of trying again, and not ten minutes of silence.
    engine.spark.client.set_retry_policies([DefaultPolicy(max_retries=4)])
    engine.address = None if (address[2] or "").strip("/;") else address[1]
    return engine


class SparkEngine(Engine):
    dialect = SPARK

    def __init__(self, spark: SparkSession, location: str, owned: bool) -> None:
        self.spark = self._handle = spark
        self.location, self._owned = location, owned
        self._tag = f"sqlminer-{secrets.token_hex(4)}"
        self._lost = ""
        self._work: dict[str, tuple[DataFrame, int]] = {}

    @contextmanager
    def _translating(self, sql: str) -> Iterator[None]:
        if self._lost:
            raise EngineError(self._lost, sql)
        try:
            self.spark.addTag(self._tag)
            try:
                yield
            except KeyboardInterrupt:
                self.spark.interruptTag(self._tag)
                raise
            finally:
                self.spark.removeTag(self._tag)
        except (PySparkException, Py4JError) as error:
            if _SERVER_IS_GONE.search(str(error)):
                self._lost = f"The connection to Spark was lost: nothing answers at {self.location} any more."
                if self._owned:
                    self.spark.client.set_retry_policies([])
            raise EngineError(self._lost or f"Spark: {_cause(error)}", sql) from error

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with self._translating(sql):
            return [tuple(row) for row in self.spark.sql(sql).collect()]

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        with self._translating(sql):
            yield from map(tuple, self.spark.sql(sql).toLocalIterator())

    def _schema(self, sql: str) -> types.StructType:
        # As a subquery, a command is a syntax error and does not run.
        probe = self.render("query/ordered", query=sql, order=None, limit=None)
        with self._translating(sql):
            return self.spark.sql(probe).schema

    def columns(self, sql: str) -> list[Column]:
        return list(map(_column, self._schema(sql)))

    def ignored_in_text(self, sql: str, column: str) -> set[str]:
        # Spark refuses to put plain text in a collated column, but a collation's name says what it does.
        parts = set(getattr(self._schema(sql)[column].dataType, "collation", "UTF8_BINARY").split("_"))
        marks = {"case": {"LCASE", "CI"}, "accents": {"AI"}, "padding": {"RTRIM"}}
        return {name for name in marks if marks[name] & parts} | ({"form"} if "UTF8" not in parts else set())

    def relations(self, schema: str | None = None) -> list[Relation]:
        if schema and not self.has_schema(schema):
            return []
        return [
            Relation(
                namespace,
                name,
                "VIEW" if temporary or _fact(facts, "Type") == "VIEW" else "TABLE",
                _fact(facts, "Comment"),
            )
            for namespace, name, temporary, facts in self.rows(self.dialect.macros.relations(schema))
            if not (schema and temporary)
        ]

    def has_schema(self, schema: str) -> bool:
        with self._translating(""):
            return bool(self.spark.catalog.databaseExists(self.qualify(schema)))

    def export(self, sql: str, folder: Path) -> str:
        columns = self.columns(sql)
        with self._translating(sql):
            rows = self.spark.sql(sql).toDF(*(f"c{i}" for i in range(len(columns))))
            lines = rows.selectExpr(self.dialect.macros.row_as_json()).toLocalIterator()
            return spool_json((f"{line}\n".encode() for (line,) in lines), columns, folder)

    def refresh(self, table: str) -> None:
        # Where this is refused, nothing is cached either.
        with suppress(EngineError):
            self.run(self.dialect.macros.refresh(table))

    def _is_plain_files(self, table: str) -> bool:
        facts = {name: value for name, value, _ in self.rows(self.dialect.macros.describe(table))}
        return facts.get("Provider", "").lower() in ("parquet", "orc", "json", "avro")

    def record_run(self, runs: str, name: str, row: str) -> None:
        if self._is_plain_files(runs):
            self.run(self.dialect.macros.overwrite_files(runs, row))
        else:
            super().record_run(runs, name, row)

    def forget_run(self, runs: str, name: str) -> None:
        if self._is_plain_files(runs):
            self.run(self.dialect.macros.drop_files(runs, self.dialect.literal(name)))
        else:
            super().forget_run(runs, name)

    @cached_property
    def _may_cache(self) -> bool:
        """If not, working tables are real ones."""
        try:
            with self._translating(""):
                _held(self.spark.range(1)).unpersist()
        except EngineError:
            return False
        return True

    def private_schema(self) -> str | None:
        return self.home

    def work_table(self, schema: str, name: str) -> str:
        return name if self._may_cache else super().work_table(schema, name)

    def create_work(self, table: str, query: str) -> str:
        if not self._may_cache:
            return super().create_work(table, query)
        with self._translating(query):
            frame = _held(self.spark.sql(query))
            frame.createOrReplaceTempView(table)
            try:
                self._work[table] = frame, frame.count()
            except BaseException:
                self.spark.catalog.dropTempView(table)
                raise
            self._tuning.fit(max(rows for _, rows in self._work.values()))
        return str(self.dialect.macros.checkpoint(table, query))

    def drop_work(self, table: str) -> None:
        if not self._may_cache:
            return super().drop_work(table)
        with self._translating(table):
            self.spark.catalog.dropTempView(table)
        del self._work[table]
        return None

    @contextmanager
    def mining(self, schema: str | None = None) -> Iterator[None]:
        if schema and not self._may_cache:
            self.create_schema(schema)
        with self._translating(""):
            self._tuning = Tuning.join(self.spark)
        try:
            yield
        finally:
            with suppress(PySparkException, Py4JError):
                self._tuning.leave()

    def close(self) -> None:
        if self._owned:
            with suppress(PySparkException):
                self.spark.stop()


def _held(frame: DataFrame) -> DataFrame:
    """The checkpoint cuts the lineage, and the cache tells the planner the true size. Unlike a table, both live on the
    executors and go with the session."""
    # This merges no partitions. It hides the plan's sort order, on which caching a checkpoint can fail.
    return frame.coalesce(2**31 - 1).localCheckpoint(eager=False, storageLevel=StorageLevel.DISK_ONLY).cache()


def _cause(error: Exception) -> str:
    """The first message that says more than that something failed."""
    parts = re.split(r"\nCaused by: (?:[\w.$]+: )?", str(error).strip())
    messages = [re.split(r";?\s*(?:SQLSTATE|JVM stacktrace|\n\tat )", part)[0] for part in parts]
    return next((message for message in messages if "awaitResult" not in message), messages[0])


def _fact(facts: str, name: str) -> str | None:
    match = re.search(rf"^{name}: (.*)$", facts, re.MULTILINE)
    return match[1] if match else None


def _column(field: types.StructField) -> Column:
    kind, duckdb_type = field.dataType, _duckdb_type(field.dataType)
    declared = field.metadata.get("__CHAR_VARCHAR_TYPE_STRING", kind.simpleString())
    is_text = isinstance(kind, types.StringType | types.CharType | types.VarcharType)
    foreign = declared if duckdb_type == "VARCHAR" and not is_text else None
    return Column(field.name, duckdb_type, foreign=foreign, padded=declared.startswith("char("))


def _duckdb_type(kind: types.DataType) -> str:
    if isinstance(kind, types.ArrayType):
        return _duckdb_type(kind.elementType) + "[]"
    if isinstance(kind, types.DecimalType):
        return f"DECIMAL({kind.precision}, {kind.scale})"
    return _DUCKDB_TYPES.get(kind.simpleString(), "VARCHAR")
