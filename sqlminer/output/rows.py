"""Fetches the rows of an answer. They stay in the database until they are asked for."""

from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from sqlminer.engines.base import Column
from sqlminer.engines.duckdb import DuckDBEngine, MemoryEngine
from sqlminer.model.arguments import whole
from sqlminer.model.errors import UsageError
from sqlminer.model.source_files import SourceFiles
from sqlminer.queries.answer import Answer
from sqlminer.queries.stored import StoredRun

PREVIEW_ROWS = 20


class Row(tuple[Any, ...]):
    """A tuple whose values can also be had as `row.count`, `row["count"]` or `dict(row)`."""

    __slots__ = ()
    _columns: tuple[str, ...]

    def keys(self) -> tuple[str, ...]:
        return self._columns

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self._columns:
            raise KeyError(key)
        return super().__getitem__(self._columns.index(key) if isinstance(key, str) else key)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Rows:
    def __init__(self, answer: Answer, limit: int | None, run: StoredRun | None = None) -> None:
        whole(0, limit=limit)
        self.answer, self.limit, self.run = answer, limit, run
        self.engine, self.query, self.order, self.noun = answer.engine, answer.query, answer.order, answer.noun
        self._scope = run.reading if run and run.engine is self.engine else self.engine.session
        self._rows: list[Row] | None = None
        self._total: int | None = None
        self.written: int | None = None
        """How many rows the last export had."""

    @property
    def notes(self) -> list[str]:
        """How the question was taken; and if there are no rows, why not, and what would give some."""
        return [*self.answer.notes, *filter(None, [self.why_empty])]

    @property
    def summary(self) -> str:
        """What the rows come to, for the questions that have a verdict."""
        return self.answer.summary

    @cached_property
    def why_empty(self) -> str | None:
        if not self.answer.why_empty or self._rows or self.written or self.limit == 0 or self.total:
            return None
        with self._scope():
            return self.answer.why_empty()

    @property
    def sql(self) -> str:
        """The query that gives these rows, in their order."""
        return str(self.engine.dialect.macros.standalone(self.answer.sql(self.limit)))

    def source_files(self) -> SourceFiles:
        with self._scope():
            return self.answer.source_files()

    @cached_property
    def typed_columns(self) -> list[Column]:
        with self._scope():
            return self.engine.columns(self.query)

    @cached_property
    def columns(self) -> list[str]:
        return [column.name for column in self.typed_columns]

    @property
    def are_rules(self) -> bool:
        """Whether these are one run's rules, and so have the basic measures. A comparison's are not."""
        return self.noun == "rules" and "confidence" in self.columns

    def require_rules(self, holder: str) -> StoredRun:
        if not (self.are_rules and self.run):
            raise UsageError(f"{holder} holds only the rules of one run, as `rules` and `validate` give them.")
        return self.run

    @property
    def total(self) -> int:
        """How many rows there are without the limit."""
        if self._total is None:
            with self._scope():
                shortcut = self.answer.shortcut
                self._total = self.engine.count(shortcut.every_row if shortcut else self.query)
        return self._total

    def __len__(self) -> int:
        if self._rows is not None:
            return len(self._rows)
        return self.total if self.limit is None else min(self.total, self.limit)

    def __iter__(self) -> Iterator[Row]:
        if self._rows is not None:
            yield from self._rows
            return
        with self._scope():
            yield from map(self._row, self.engine.stream(self.answer.sql(self.limit)))

    def dicts(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self)

    def fetch(self) -> list[Row]:
        """All the rows, kept from now on."""
        if self._rows is None:
            self._rows = list(iter(self))
        return self._rows

    def preview(self, rows: int | None = None) -> list[Row]:
        """The first rows: as many as the limit, or 20. Where all must be made, the same query counts them."""
        rows = rows if rows is not None else self.limit if self.limit is not None else PREVIEW_ROWS
        with self._scope():
            if self.answer.shortcut:
                return list(map(self._row, self.engine.rows(self.answer.sql(rows))))
            found = self.engine.ask("query/preview", query=self.query, order=self.order, limit=max(rows, 1))
            self._total = found[0][-1] if found else 0
            return [self._row(row[:-1]) for row in found[:rows]]

    @cached_property
    def _row(self) -> Callable[[Sequence[Any]], Row]:
        fields = namedtuple("Row", self.columns, rename=True)  # type: ignore[misc]
        return cast(Any, type("Row", (fields, Row), {"__slots__": (), "_columns": tuple(self.columns)}))._make  # type: ignore[no-any-return]

    @contextmanager
    def in_duckdb(self) -> Iterator[tuple[DuckDBEngine, str]]:
        """These rows as a DuckDB query. DuckDB makes the frames and files for every engine."""
        with self._scope():
            if isinstance(self.engine, DuckDBEngine):
                yield self.engine, self.sql
            else:
                with self.engine.scratch() as folder, closing(MemoryEngine()) as local:
                    yield local, self.engine.export(self.answer.sql(self.limit), folder)
