"""All that `mine`, `script` and `dbt` take."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from attrs import field, fields, frozen

from sqlminer.model.arguments import expanded
from sqlminer.model.errors import UsageError
from sqlminer.model.level import Level
from sqlminer.model.options import Heading, Options, like
from sqlminer.model.plan import Plan
from sqlminer.model.reading import Columns, ReadingOptions
from sqlminer.model.settings import DEFAULT_SCHEMA, PlainSettings, Settings

_run = Heading.RUN.flag


def _place(value: object) -> object:
    return expanded(value)


def _folder(value: str | PathLike[str]) -> Path:
    return Path(expanded(value))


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
    fetch_progress: Callable[[int], object] | None = field(default=None, kw_only=True)
    plan: Plan | None = field(default=None, kw_only=True)


@frozen(slots=False, kw_only=True)
class _Unconnected(PlainSettings):
    engine: str = field(metadata=_run("duckdb, postgres, spark, clickhouse or trino.", "NAME"))
    max_length: int = field(metadata=Heading.FIND.flag("The number of levels to write.", "K", least=1))

    def check(self) -> None:
        super().check()
        if not (self.min_support or self.min_count):
            raise UsageError("With no look at the data, no threshold can be chosen. Give --min-support or --min-count.")


@frozen(slots=False, kw_only=True)
class ScriptRequest(NewRun, _Unconnected, Columns):
    pass


@frozen(slots=False, kw_only=True)
class DbtRequest(_Unconnected):
    model: str = field(metadata=Heading.READ.flag("The dbt model to read, or a source as SOURCE.TABLE.", "NAME"))
    tid: tuple[str, ...] = like(fields(Columns).tid)
    item: str | None = like(fields(Columns).item)
    max_rows: int = like(fields(Settings).max_rows)
    run: str | None = field(default=None, metadata=_run("What the models' names start with. Default: --model.", "NAME"))
    schema: str | None = field(default=None, metadata=_run("A custom schema for the models, as dbt has it.", "NAME"))
    output: Path = field(converter=_folder)
