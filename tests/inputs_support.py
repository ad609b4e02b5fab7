"""Reads a source as the miner does, and gives back what a test can compare."""

from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from sqlminer.engines.base import Engine
from sqlminer.engines.duckdb import MemoryEngine
from sqlminer.engines.workspace import workspace
from sqlminer.inputs.transactions import Transactions
from sqlminer.model.reading import Reading
from sqlminer.sources.data import load

BASKETS = [{"milk", "bread", "jam"}, {"tea"}, {"bread", "milk"}, {"jam", "tea"}]


class Read(NamedTuple):
    transactions: Transactions
    rows: list[dict[str, Any]]

    @property
    def by_key(self) -> dict[Any, set[Any]]:
        found: dict[Any, set[Any]] = {}
        for row in self.rows:
            key = tuple(row[name] for name in self.transactions.tid)
            found.setdefault(key if len(key) > 1 else key[0], set()).update({row[self.transactions.item]} - {None})
        return found

    @property
    def baskets(self) -> list[set[Any]]:
        return [basket for _, basket in sorted(self.by_key.items())]

    def column(self, name: str) -> list[Any]:
        return [row[name] for row in self.rows]


def fetch(engine: Engine, transactions: Transactions, sql: str | None = None) -> Read:
    sql = sql or transactions.sql
    names = [column.name for column in engine.columns(sql)]
    return Read(transactions, [dict(zip(names, row, strict=True)) for row in engine.rows(sql)])


def read(source: object, **flags: Any) -> Read:
    with closing(MemoryEngine()) as engine, workspace(engine, "sqlminer") as work:
        return fetch(engine, load(work, source, Reading(**flags)))


def save(folder: Path, content: str | bytes, name: str = "data.csv") -> Path:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
