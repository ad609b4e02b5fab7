"""The parts of a run that are mined apart. A run without --by has one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlminer.engines.base import Engine


class Segment(NamedTuple):
    id: int
    value: Any
    name: str | None
    transactions: int
    min_count: int | None
    """None if the segment was too small to mine."""
    rows_without_tid: int


def read_segments(engine: Engine, tables: Mapping[str, str], segmented: bool) -> list[Segment]:
    return [Segment(*row) for row in engine.ask("query/segments", tables=tables, segmented=segmented)]
