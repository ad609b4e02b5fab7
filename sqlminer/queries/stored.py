"""A stored run, as the queries see it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from attrs import evolve

from sqlminer.engines.base import Column, Engine
from sqlminer.engines.equality import equality_of
from sqlminer.engines.spool import Spool
from sqlminer.items.identity import Items
from sqlminer.mining.steps import count_items, count_transactions
from sqlminer.model.arguments import decimal_text, item_names, texts
from sqlminer.model.errors import EngineError, SqlminerError, UsageError, did_you_mean
from sqlminer.model.level import Level
from sqlminer.model.plan import Plan
from sqlminer.model.reading import SEGMENT_COLUMN
from sqlminer.model.record import Record, RunTables
from sqlminer.model.segment import Segment
from sqlminer.model.settings import Settings
from sqlminer.model.sides import Side, Sides
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.queries.answer import Answer
from sqlminer.store.views import in_levels


class Item(NamedTuple):
    shown: str
    identity: str
    codes: dict[int, int | None]
    """Its code in each segment where it occurs; None where it is not frequent."""
    frequent_codes: list[int]
    """All of them. With --next it has one for each of the two orders."""


class Totals(NamedTuple):
    transactions: int
    items: int
    itemsets: int
    rules: int | None


class StoredRun:
    def __init__(
        self, engine: Engine, record: Record, qualify: Callable[[str], str], source_files: Callable[[str], SourceFiles]
    ) -> None:
        """`qualify` gives a relation's name in SQL, and `source_files` the files behind a query to this run."""
        self.engine, self.record, self.source_files = engine, record, source_files
        self.settings = record.settings
        self.layout = record.tables(qualify)
        self.tables, self.segmented, self.labelled = self.layout.tables, self.layout.segmented, self.layout.labelled
        self.targeted = bool(self.settings.sides)
        self.spool = Spool()
        """Holds the counts that answers read, since their SQL may be used after they are gone."""
        self.plan = Plan()
        """How to count in rows. Tests and benchmarks set it."""
        self._qualify = qualify
        self._patterns: dict[str, list[Item]] = {}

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
            return (self.record.store,) not in self.engine.ask(
                "query/all", table=self._qualify("runs"), columns=["store"]
            )
        return False

    def render(self, template: str, /, **arguments: object) -> str:
        """A template's SQL. It takes this run's tables as `run`."""
        return self.engine.render(template, run=self.layout, **arguments)

    def ask(self, template: str, /, **arguments: object) -> list[tuple[Any, ...]]:
        with self.reading():
            return self.engine.rows(self.render(template, **arguments))

    def answer(self, query: str, order: Sequence[str], noun: str, files: SourceFiles | None = None) -> Answer:
        """With segments, ties are settled by the segment last. `files` are any others that the rows come from."""
        order = [*order, *["segment ASC"] * self.segmented]
        return Answer(self.engine, query, order, noun, lambda: self.source_files(query) | (files or SourceFiles()))

    @cached_property
    def segments(self) -> list[Segment]:
        every = map(
            Segment._make, self.ask("query/segments", segments=self.tables["segments"], segmented=self.segmented)
        )
        return [each for each in every if each.transactions or each.rows_without_tid]

    @cached_property
    def totals(self) -> Totals:
        return Totals(*self.ask("store/totals", tables=self.tables, targeted=self.layout.targeted)[0])

    @cached_property
    def levels(self) -> list[Level]:
        return [Level(*row) for row in self.ask("query/all", table=self.tables["levels"], order="level")]

    @property
    def by(self) -> str | None:
        """The column or expression whose values are the segments."""
        column = self.record.details.source.by
        return self.settings.by if column == SEGMENT_COLUMN else column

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

    def refuse_if_next(self, question: str) -> None:
        if self.settings.next:
            raise SqlminerError(
                f"Run {self.record.name!r} was mined with --next, and {question} is about single transactions. "
                "Ask it with rules, recommend, validate or report, or mine again without --next."
            )

    @cached_property
    def sides(self) -> Sides[Sequence[int]]:
        """What the run was mined for, in codes."""
        sides = self.settings.sides.map(self.codes)
        if not self.settings.next:
            return sides
        items = self.ask("query/all", table=self.tables["items"], columns=["code", "later"], order="code")
        lhs, rhs = ([code for code, later in items if code and later == is_rhs] for is_rhs in (False, True))
        return sides & Sides(Side(only=[lhs]), Side(only=[rhs]))

    @property
    def in_levels(self) -> RunTables:
        return in_levels(self.engine, self.layout)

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
                    f"transactions. Mine again with --min-support {decimal_text(support)} as the only threshold."
                )

    @cached_property
    def item_column(self) -> Column:
        return self.engine.columns(self._item_values)[0]

    @property
    def _item_values(self) -> str:
        return self.render("query/all", table=self.tables["items"], columns=["source_item"])

    @cached_property
    def items(self) -> Items:
        source = self.record.details.source
        if source.ignores is not None:
            return Items(self.engine, self.tables, source.ignores, self.labelled, source.roll_up)
        # A script, like format 1, noted nothing of the source's column. The stored items have its type.
        equality = equality_of(self.engine, self._item_values, self.item_column)
        ignores = equality.ignores | ({"case"} if self.settings.ignore_case else set())
        return Items(self.engine, self.tables, ignores, self.labelled, source.roll_up, not equality.has_spellings)

    @property
    def numbered_items(self) -> str:
        return self.render("query/numbered_items", items=self.items.sql)

    def identify(self, names: Sequence[str]) -> dict[str, str]:
        """The identity of each of the names that is an item's value or label."""
        found = self.items.match(names)
        if len(found) < len(names) and (self.item_column.kind == "other" or self.item_column.foreign):
            # Python prints bytes or an interval in its own way, and such an answer may be asked about.
            values = self.ask("query/all", table=f"({self.items.sql}) AS items", columns=["source_item", "identity"])
            unmatched = set(names) - set(found)
            found |= {str(value): identity for value, identity in values if str(value) in unmatched}
        return found

    def no_such_item(self, name: str) -> str:
        return f"Run {self.record.name!r} has no item {name!r}.{self.items.hint(name)}"

    def find_items(self, values: object) -> list[Item]:
        """The items that have these names."""
        names = item_names(values)
        identities = self.identify(names)
        found = self._found({name: [identities[name]] if name in identities else [] for name in names})
        return list({item.identity: item for [item] in found.values()}.values())

    def find_patterns(self, patterns: Sequence[str]) -> dict[str, list[Item]]:
        """The items that each pattern stands for."""
        if new := [pattern for pattern in dict.fromkeys(patterns) if pattern not in self._patterns]:
            self._patterns |= self._found(self.items.find(new, self.identify(new)))
        return {pattern: self._patterns[pattern] for pattern in patterns}

    def codes(self, patterns: Sequence[str]) -> Sequence[int]:
        """Those of the frequent items that match any of the patterns, in all segments."""
        found = self.find_patterns(patterns).values()
        return sorted({code for items in found for item in items for code in item.frequent_codes})

    def _found(self, named: dict[str, list[str]]) -> dict[str, list[Item]]:
        identities = {identity for some in named.values() for identity in some}
        items: dict[str, Item] = {}
        rows = self.ask("query/find_items", items=self.items.sql, identities=sorted(identities)) if identities else []
        for shown, identity, segment, code in rows:
            item = items.setdefault(identity, Item(shown, identity, {}, []))
            item.codes[segment] = code
            item.frequent_codes.extend(filter(None, [code]))
        for name, some in named.items():
            if not some or some[0] not in items:
                raise SqlminerError(self.no_such_item(name))
        return {name: [items[identity] for identity in some] for name, some in named.items()}

    @cached_property
    def excluded(self) -> set[str]:
        """The identities of the items that were not counted."""
        found = self.items.find(self.settings.exclude, self.identify(self.settings.exclude))
        return {identity for identities in found.values() for identity in identities}

    def through(self, engine: Engine) -> "StoredRun":
        """This run, as another connection to its database sees it."""
        if engine is self.engine:
            return self
        other = StoredRun(engine, self.record, self._qualify, self.source_files)
        other.spool = self.spool
        return other

    def copied_to(self, local: Engine, prefix: str) -> "StoredRun":
        """This run's itemsets and rules as tables of `local`, a DuckDB database of sqlminer's own."""
        details = self.record.details
        with self.reading():
            source = evolve(details.source, ignores=tuple(self.items.ignores))
            record, files = evolve(self.record, details=evolve(details, source=source)), self.source_files("")
            copy = StoredRun(local, record, lambda table: prefix + table, lambda _: files)
            for name in self.tables.keys() - {"transactions", "statements"}:
                with self.engine.scratch() as folder:
                    rows = self.engine.export(self.render("query/all", table=self.tables[name]), folder)
                    local.create_work(copy.tables[name], rows)
        return copy

    @property
    def own_table(self) -> str | None:
        """The table that it was mined from, if that is in its database."""
        recipe = self.record.details.recipe
        return recipe.reading.table if recipe and recipe.in_place else None

    @property
    def source(self) -> Source:
        """The run's rows as they are now."""
        source = self.record.details.source
        sql = source.sql or self.render("query/all", table=self.tables["transactions"])
        with_tid = evolve(source, sql=sql, skip_rows_without_tid=True)
        return evolve(with_tid, spellings=self.tables.get("spellings"), lineage=self.tables.get("lineage"))

    def unchanged_source(self) -> Source:
        source = self.source
        if "transactions" in self.tables:
            return source
        steps = count_transactions(evolve(source, skip_rows_without_tid=False), Settings()), count_items(source)
        segments_now, items_now = (
            self.engine.render(step.template, tables=self.tables, **step.arguments) for step in steps
        )
        changes = self.render("query/changes", segments_now=segments_now, items_now=items_now)
        stale = f"The source has changed since run {self.record.name!r} was mined"
        try:
            self.engine.columns(changes)
        except EngineError as error:
            raise SqlminerError(f"{stale}, and cannot be read as it was. Mine again. ({error})") from error
        if self.engine.rows(changes)[0][0]:
            raise SqlminerError(
                f"{stale}, so its rows would not match the stored counts. Mine again. If its --where or --query "
                "depends on chance or on the time, add --db FILE, which keeps the rows."
            )
        return source
