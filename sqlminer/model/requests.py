"""All that `mine` and `script` take."""

from collections.abc import Callable

from attrs import field, frozen

from sqlminer.model.arguments import expanded
from sqlminer.model.errors import UsageError
from sqlminer.model.level import Level
from sqlminer.model.options import Heading, Options
from sqlminer.model.plan import Plan
from sqlminer.model.reading import Columns, ReadingOptions
from sqlminer.model.settings import DEFAULT_SCHEMA, PlainSettings, Settings

_run = Heading.RUN.flag


def _place(value: object) -> object:
    return expanded(value)


@frozen(slots=False, kw_only=True)
class NewRun(Options):
    run: str | None = field(default=None, metadata=_run("The run's name. Default: the table's or file's.", "NAME"))
    schema: str = field(
        default=DEFAULT_SCHEMA, metadata=_run(f"The schema that holds the runs. Default: {DEFAULT_SCHEMA}.", "NAME")
    )


@frozen(slots=False)
class MineRequest(NewRun, Settings, ReadingOptions):
    source: object = field(converter=_place)
    db: object = field(
        default=None,
        kw_only=True,
        converter=_place,
        metadata=_run("Mine and store in this DuckDB file or :memory:, only reading the source.", "FILE"),
    )
    threads: int | None = field(
        default=None, kw_only=True, metadata=_run("DuckDB's threads. Default: all cores.", "N", least=1)
    )
    memory_limit: str | None = field(
        default=None,
        kw_only=True,
        metadata=_run("DuckDB's memory, such as 2GB. Beyond it, work spills to disk.", "SIZE"),
    )
    progress: Callable[[Level], object] | None = field(default=None, kw_only=True)
    plan: Plan | None = field(default=None, kw_only=True)


@frozen(slots=False, kw_only=True)
class ScriptRequest(NewRun, PlainSettings, Columns):
    engine: str = field(metadata=_run("duckdb, postgres, spark, clickhouse or trino.", "NAME"))
    max_length: int = field(metadata=Heading.FIND.flag("The number of levels to write.", "K", least=1))

    def check(self) -> None:
        super().check()
        if not (self.min_support or self.min_count):
            raise UsageError("A script cannot choose a threshold. Give --min-support or --min-count.")
