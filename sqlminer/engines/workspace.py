"""The working tables of one run, and the record of the statements that made them."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any, NamedTuple

from sqlminer.engines.base import Engine
from sqlminer.model.errors import SqlminerError
from sqlminer.model.secrets import redacted

log = logging.getLogger("sqlminer")


class Statement(NamedTuple):
    level: int | None
    step: str
    sql: str
    seconds: float


class Workspace:
    """Steps know tables by short names; the real ones carry a token, so that two runs never collide."""

    def __init__(self, engine: Engine, schema: str, token: str | None = None) -> None:
        self.engine = engine
        self.schema = schema
        self.token = token or secrets.token_hex(4)
        self.tables: dict[str, str] = {}
        self.statements: list[Statement] = []
        self._versions: dict[str, int] = {}

    def build(self, name: str, template: str, /, **context: object) -> str:
        return self.create(name, self.render(template, **context))

    def render(self, template: str, /, **context: object) -> str:
        """A template's SQL. It sees the working tables as `tables`."""
        return self.engine.render(template, tables=self.tables, **context)

    def create(self, name: str, query: str, level: int | None = None) -> str:
        """Make table `name`, in place of an earlier one, which `query` may read. Returns its SQL name."""
        table = self.engine.work_table(self.schema, self._unused(name))
        started = perf_counter()
        sql = redacted(self.engine.create_work(table, query))
        seconds = perf_counter() - started
        log.debug("%s took %.3f s:\n%s", name, seconds, sql)
        self.statements.append(Statement(level, name, sql, seconds))
        self.drop(name)
        self.tables[name] = table
        return table

    def _unused(self, name: str) -> str:
        version = self._versions[name] = self._versions.get(name, 0) + 1
        return f"{name}_{self.token}{f'_{version}' if version > 1 else ''}"

    def whole(self, query: str) -> str:
        """A query over the working tables, as the engine can run it."""
        return query

    def ask(self, template: str, /, **context: object) -> list[tuple[Any, ...]]:
        return self.engine.rows(self.whole(self.render(template, **context)))

    def count(self, name: str) -> int:
        return self.engine.count(self.render("query/all", table=self.tables[name]))

    def drop(self, *names: str) -> None:
        for name in names:
            if name in self.tables:
                self.engine.drop_work(self.tables.pop(name))


class Unstored(Workspace):
    """Its tables are only written down, so there is nothing to drop but their names."""

    def drop(self, *names: str) -> None:
        for name in names:
            self.tables.pop(name, None)


class OneQuery(Unstored):
    """Makes no table, and so needs no right to write. Its tables are the parts of one WITH, which `whole` gives."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine, "")
        self._parts: dict[str, str] = {}

    def create(self, name: str, query: str, level: int | None = None) -> str:
        table = self.tables[name] = self._unused(name)
        self._parts[table] = query
        return table

    def whole(self, query: str) -> str:
        return self.engine.render("recount/one_query", parts=self._parts, query=query) if self._parts else query


@contextmanager
def workspace(engine: Engine, schema: str) -> Iterator[Workspace]:
    work = Workspace(engine, schema)
    try:
        yield work
    except BaseException:
        # If the failure aborted a transaction, its rollback takes the tables along.
        with suppress(SqlminerError):
            work.drop(*work.tables)
        raise
    work.drop(*work.tables)
