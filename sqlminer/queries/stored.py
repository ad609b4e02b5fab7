"""A stored run, as the queries see it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from sqlminer.arguments import decimal_text, texts
from sqlminer.engines.base import Engine
from sqlminer.errors import EngineError, SqlminerError, UsageError, did_you_mean
from sqlminer.mining.levels import Level
from sqlminer.mining.source import Source
from sqlminer.record import Record
from sqlminer.result import Result
from sqlminer.segments import Segment, read_segments


class Item(NamedTuple):
    shown: str
    in_source: str
    codes: dict[int, int | None]
    """Its code in each segment where it occurs; None where it is not frequent."""

    @property
    def frequent_codes(self) -> list[int]:
        return [code for code in self.codes.values() if code]


class Totals(NamedTuple):
    transactions: int
    items: int
    itemsets: int
    rules: int | None


class StoredRun:
    def __init__(self, engine: Engine, record: Record, tables: dict[str, str], catalogue: str) -> None:
        self.engine, self.record, self.tables, self._catalogue = engine, record, tables, catalogue
        self.settings = record.settings
        self.files = [Path(file) for file in record.details.files]
        self.segmented = bool(record.details.source.by)

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.engine.session():
            try:
                yield
            except EngineError as error:
                if self._is_gone():
                    raise SqlminerError(
                        f"Run {self.record.name!r} has been replaced or dropped. Open it again."
                    ) from error
                raise

    def _is_gone(self) -> bool:
        with suppress(EngineError):
            return (self.record.store,) not in self.engine.ask("query/all", table=self._catalogue, columns=["store"])
        return False

    def render(self, template: str, /, **context: object) -> str:
        return self.engine.render(template, tables=self.tables, segmented=self.segmented, **context)

    def ask(self, template: str, /, **context: object) -> list[tuple[Any, ...]]:
        with self.reading():
            return self.engine.rows(self.render(template, **context))

    def result(self, query: str, order: Sequence[str], limit: int | None, noun: str) -> Result:
        """With segments, ties are settled by the segment last."""
        return Result(self.engine, query, [*order, *["segment ASC"] * self.segmented], limit, noun, self)

    @cached_property
    def segments(self) -> list[Segment]:
        with self.reading():
            return [
                each
                for each in read_segments(self.engine, self.tables, self.segmented)
                if each.transactions or each.rows_without_tid
            ]

    @cached_property
    def totals(self) -> Totals:
        return Totals(*self.ask("store/totals")[0])

    @cached_property
    def levels(self) -> list[Level]:
        return [Level(*row) for row in self.ask("query/all", table=self.tables["levels"], order="level")]

    @property
    def depth(self) -> int:
        """The length of the longest itemset, and at least 1."""
        return max((level.level for level in self.levels if level.frequent), default=1)

    @cached_property
    def cut_at(self) -> int | None:
        """The --max-length that stopped this run while it had more to try."""
        k = self.settings.max_length
        return k if k and self.depth == k and self.ask("query/can_grow", k=k) else None

    def refuse_if_cut(self, needed_length: int | None, question: str) -> None:
        if self.cut_at and (needed_length is None or needed_length > self.cut_at):
            raise SqlminerError(
                f"{question} needs itemsets longer than this run's --max-length {self.cut_at}. "
                "Mine again with a higher --max-length or none."
            )

    def find_segment(self, value: object) -> Segment | None:
        if value is None:
            return None
        if not self.segmented:
            raise UsageError(f"Run {self.record.name!r} has no segments. Mine with --by COL to get them.")
        [name] = texts([value])
        by_name = {segment.name or "": segment for segment in self.segments}
        if name not in by_name:
            raise SqlminerError(f"Run {self.record.name!r} has no segment {name!r}.{did_you_mean(name, by_name)}")
        if by_name[name].min_count is None:
            raise SqlminerError(
                f"Segment {name!r} was skipped as too small (n = {by_name[name].transactions:,}). "
                "Mine again with --min-count to set the floor yourself."
            )
        return by_name[name]

    def check_support(self, support: Fraction | None, only: Segment | None) -> None:
        if support is None:
            return
        for segment in [only] if only else self.segments:
            if segment.min_count and max(1, ceil(support * segment.transactions)) < segment.min_count:
                raise SqlminerError(
                    f"This run holds only itemsets in {segment.min_count:,} or more of {segment.transactions:,} "
                    f"transactions. Mine again with --min-support {decimal_text(support)}."
                )

    def find_items(self, values: object) -> list[Item]:
        """Items by the name that is shown, or failing that by their code in the source."""
        names = texts(values)
        fold = str.lower if self.settings.ignore_case else str
        spellings = texts([*names, *map(fold, names)])
        rows = self.ask("query/find_items", names=spellings, more="segment_id, code") if names else []
        items = {}
        for name in names:
            found = [row for row in rows if row[0] == name] or [row for row in rows if row[1] in (name, fold(name))]
            if not found:
                near = did_you_mean(name, (known for (known,) in self.ask("query/item_names", among=None)))
                raise SqlminerError(f"Run {self.record.name!r} has no item {name!r}.{near}")
            items[found[0][0]] = Item(found[0][0], found[0][1], dict(row[2:] for row in found))
        return list(items.values())

    @property
    def source(self) -> Source:
        """The run's rows as they are now."""
        source = self.record.details.source
        sql = source.sql or self.render("query/all", table=self.tables["transactions"])
        return replace(source, sql=sql, lineage=self.tables.get("lineage"))

    def unchanged_source(self) -> Source:
        source = self.source
        if "transactions" in self.tables:
            return source
        everything = replace(source, skip_rows_without_tid=False)
        with_tid = replace(source, skip_rows_without_tid=True)
        segments_now = self.render(
            "mine/segments",
            source=source,
            rows=everything.rows(self.engine),
            support=Fraction(0),
            min_count=1,
            skip_below=1,
        )
        items_now = self.render("mine/items", source=source, rows=with_tid.rows(self.engine))
        changes = self.render("query/changes", source=source, segments_now=segments_now, items_now=items_now)
        stale = f"The source has changed since run {self.record.name!r} was mined"
        try:
            self.engine.columns(changes)
        except EngineError as error:
            raise SqlminerError(f"{stale}, and cannot be read as it was. Mine again. ({error})") from error
        if self.engine.rows(changes)[0][0]:
            raise SqlminerError(f"{stale}, so its rows would not match the stored counts. Mine again.")
        return with_tid
