"""The answer to a question, as a query that has not been run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlminer.engines.base import Engine
from sqlminer.engines.spool import Spool
from sqlminer.model.source_files import SourceFiles


class Shortcut(NamedTuple):
    """For an answer whose rows are costly, but cheap to rank and to count."""

    first_rows: Callable[[int], str]
    """A query that has at least so many of the first rows."""
    every_row: str
    """A query with as many rows as the answer."""


@dataclass
class Answer:
    engine: Engine
    query: str
    order: Sequence[str]
    noun: str
    source_files: Callable[[], SourceFiles]
    """What these rows come from, which writing them must not replace."""
    notes: list[str] = field(default_factory=list)
    """What is worth knowing about how the question was taken."""
    summary: str = ""
    """What the rows come to, in a sentence or two."""
    why_empty: Callable[[], str] | None = None
    """If there are no rows, says what emptied the answer and what would give something."""
    shortcut: Shortcut | None = None
    spool: Spool | None = None
    """Holds any files that the query reads."""
    brief: Sequence[str] = ()
    """If all the columns would never fit a terminal, those to show there, the least needed last."""

    def sql(self, limit: int | None) -> str:
        query = self.shortcut.first_rows(limit) if self.shortcut and limit else self.query
        return self.engine.render("query/ordered", query=query, order=self.order, limit=limit)
