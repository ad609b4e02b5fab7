"""Fits a Spark session to the size of a run's tables, for as long as it lasts.

Spark's defaults suit a few large statements. A run makes many, mostly small, whose time would go to
scheduling 200 tasks and planning again after each stage.
"""

from contextlib import suppress
from threading import Lock
from typing import ClassVar

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

_PARTITIONS, _ADAPTIVE = "spark.sql.shuffle.partitions", "spark.sql.adaptive.enabled"
_ROWS_PER_PARTITION = 500_000
_SMALL_PARTITIONS = 16


class Tuning:
    """Shared by the runs that are at work in one session, so that the last to leave restores it."""

    _lock = Lock()
    _in_force: ClassVar[dict[int, "Tuning"]] = {}

    def __init__(self, spark: SparkSession) -> None:
        self.spark, self.runs = spark, 0
        # What the user has set stays, and so does what the platform keeps to itself.
        self.free = []
        for name in (_PARTITIONS, _ADAPTIVE):
            with suppress(PySparkException):
                self.free += [name] * (spark.conf.get(name, None) is None)
        self.settings: dict[str, str] = {}

    @classmethod
    def join(cls, spark: SparkSession) -> "Tuning":
        with cls._lock:
            tuning = cls._in_force[id(spark)] = cls._in_force.get(id(spark)) or cls(spark)
            tuning.runs += 1
            return tuning

    def fit(self, rows: int) -> None:
        partitions = max(2, rows // _ROWS_PER_PARTITION)
        with self._lock:
            self._apply({_PARTITIONS: str(partitions), _ADAPTIVE: "false"} if partitions <= _SMALL_PARTITIONS else {})

    def leave(self) -> None:
        with self._lock:
            self.runs -= 1
            if not self.runs:
                del self._in_force[id(self.spark)]
                self._apply({})

    def _apply(self, settings: dict[str, str]) -> None:
        for name in self.free if settings != self.settings else ():
            with suppress(PySparkException):
                if name in settings:
                    self.spark.conf.set(name, settings[name])
                else:
                    self.spark.conf.unset(name)
        self.settings = settings
