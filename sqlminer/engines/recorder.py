"""An engine with no database behind it, which keeps the statements as a script."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlminer.engines.base import Column, Engine, Relation
from sqlminer.engines.dialects import Dialect


class Recorder(Engine):
    """It answers every question with no rows, as an empty database would."""

    location = "a script"

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._parts: list[str] = []

    def sql(self, text: str) -> None:
        self._parts.append(f"{text}\n")

    def comment(self, text: str) -> None:
        self._parts.append(f"\n-- {text}")

    def text(self) -> str:
        return "\n".join(self._parts)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        self.sql(f"{sql};")
        return []

    def create_work(self, table: str, query: str) -> str:
        if not self.dialect.transactional:
            # A failed run of the script may have left it behind.
            self.drop_work(table)
        return super().create_work(table, query)

    def _work_mark(self) -> None:
        """A script may run at any time, so its tables must never look abandoned."""

    def relations(self, schema: str | None = None) -> list[Relation]:
        return []

    def has_schema(self, schema: str) -> bool:
        return False

    def stream(self, sql: str) -> Iterator[tuple[Any, ...]]:
        raise TypeError("A script cannot read.")

    def columns(self, sql: str) -> list[Column]:
        raise TypeError("A script cannot read.")

    def export(self, sql: str, folder: Path) -> str:
        raise TypeError("A script cannot read.")
