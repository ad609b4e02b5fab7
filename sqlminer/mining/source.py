"""The rows that a run mines."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlminer.engines.base import Engine
from sqlminer.inputs.reading import Transactions


@dataclass(frozen=True)
class Source:
    sql: str
    tid: Sequence[str]
    item: str
    by: str | None = None
    text_tid: Sequence[str] = ()
    """The tid columns in which a blank, like a NULL, means no tid."""
    skip_rows_without_tid: bool = False
    lineage: str | None = None
    roll_up: str | None = None

    def rows(self, engine: Engine, value: str | None = None) -> str:
        """A query with the columns tid_1 …, item, and segment and value if there are such."""
        return engine.render("mine/source", source=self, value=value)


def narrowed(engine: Engine, found: Transactions) -> str:
    """Only the columns that mining reads."""
    columns = dict.fromkeys(filter(None, (*found.tid, found.item, found.by, found.label)))
    return engine.render("mine/snapshot", query=found.sql, columns=columns)
