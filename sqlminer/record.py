"""A run's row in the catalogue."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from sqlminer.errors import SqlminerError
from sqlminer.mining.source import Source
from sqlminer.settings import Settings

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Details:
    source: Source
    """How to read the rows again. Its `sql` is empty if they are stored with the run."""
    tables: list[str]
    """The run's stored tables, by their short names."""
    depth: int
    """How many levels have views."""
    identity: str | None = None
    """Equal for runs from the same source, columns and filter."""
    files: list[str] = field(default_factory=list)
    """The files that it was read from, which no export may overwrite."""
    how: str = "long"
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        given = json.loads(text)
        return cls(**{**given, "source": Source(**given["source"])})


@dataclass(frozen=True)
class Record:
    name: str
    store: str
    """The token in the names of the run's tables."""
    source: str
    settings: Settings
    details: Details

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Self:
        check_format(row)
        return cls(
            row["run"],
            row["store"],
            row["source"],
            Settings.from_json(row["settings"]),
            Details.from_json(row["details"]),
        )

    def table_name(self, table: str) -> str:
        return f"_{self.store}_{table}"


def check_format(row: dict[str, Any]) -> None:
    if row["format_version"] > FORMAT_VERSION:
        raise SqlminerError(
            f"Run {row['run']!r} is stored in format {row['format_version']}, which is newer than this "
            f"sqlminer reads ({FORMAT_VERSION}). Upgrade sqlminer."
        )
