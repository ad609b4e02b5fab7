"""One run, from (tid, item) rows to working tables of itemsets and rules."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from sqlminer.errors import LimitError, SqlminerError, did_you_mean
from sqlminer.mining.levels import Level, LevelLoop
from sqlminer.mining.plan import Plan
from sqlminer.mining.rules import mine_rules
from sqlminer.mining.search import Search
from sqlminer.mining.steps import Steps
from sqlminer.segments import Segment, read_segments
from sqlminer.settings import HANDFUL
from sqlminer.workspace import workspace

log = logging.getLogger("sqlminer")

_ITEMSETS_BY_DEFAULT = 1000


class Miner:
    def __init__(self, steps: Steps, plan: Plan, progress: Callable[[Level], object] | None) -> None:
        self.steps, self.plan, self.progress = steps, plan, progress
        self.work, self.settings = steps.work, steps.settings
        self.levels: list[Level] = []
        self.rule_tables: list[str] = []
        self.notes: list[str] = []

    def read(self, name_items: Callable[[], None]) -> None:
        """All that touches the source: count it, settle the thresholds, and encode it as baskets."""
        started, self.work.level = perf_counter(), 1
        self.steps.segments()
        self.segments = read_segments(self.work.engine, self.work.tables, bool(self.steps.source.by))
        if not any(segment.transactions for segment in self.segments):
            raise SqlminerError("The source has no transactions. Check --table, --tid and --where.")
        self.steps.items(some_rows_lack_tid=any(segment.rows_without_tid for segment in self.segments))
        name_items()
        self._check_excluded()
        self.min_counts = {segment.id: segment.min_count for segment in self.segments if segment.min_count}
        if self.min_counts and (self.settings.top_k or not self.settings.has_threshold):
            self.min_counts = self._search()
        self.work.level = 1
        self.steps.baskets()
        self._seconds_reading = perf_counter() - started

    def mine(self) -> None:
        for level in LevelLoop(self.steps, self.plan, min(self.min_counts.values(), default=1)).levels():
            if level.level == 1:
                level = level._replace(seconds=level.seconds + self._seconds_reading)
            log.info("%s", level)
            self.levels.append(level)
            if self.progress:
                self.progress(level)
        self.steps.itemsets(depth=len(self.levels))
        self.work.drop(*(f"level_{k}" for k in range(2, len(self.levels) + 1)))
        if self.settings.rules:
            try:
                self.rule_tables = mine_rules(self.steps, self.levels)
            except LimitError as error:
                self.notes.append(f"The itemsets are stored, but no rules. {error}")
        if self.min_counts:
            self._suggest_threshold()

    def _suggest_threshold(self) -> None:
        """Note what would give something, if this run gave next to nothing."""
        has_items, has_pairs = (len(self.levels) >= k and self.levels[k - 1].frequent for k in (1, 2))
        if has_pairs or (has_items and self.settings.max_length == 1):
            return
        found = "No two items are frequent together, so there are no rules" if has_items else "Nothing is frequent"
        count = self._best_pair()
        fix = f"The most frequent pair would appear at --min-count {count}" if count else "Try --min-count 1"
        self.notes.append(f"{found}. {fix}.")

    def _best_pair(self) -> int | None:
        floors = {segment.id: 1 for segment in self.segments if segment.transactions}
        with suppress(LimitError), workspace(self.work.engine, self.work.schema) as trial:
            for name in {"segments", "items", "ancestors"} & set(self.work.tables):
                trial.build(name, "query/all", table=self.work.tables[name])
            return Search(
                Steps(trial, self.steps.source, replace(self.settings, max_length=2)), self.plan, floors
            ).best_pair()
        return None

    def _search(self) -> dict[int, int]:
        if self.settings.top_k:
            return Search(self.steps, self.plan, self.min_counts).top(self.settings.top_k)
        floors = {
            segment.id: max(segment.min_count, _chance_floor(segment)) for segment in self.segments if segment.min_count
        }
        return Search(self.steps, self.plan, floors).at_most(_ITEMSETS_BY_DEFAULT)

    def _check_excluded(self) -> None:
        if not self.settings.exclude:
            return
        known = {name for (name,) in self.work.ask("query/item_names", among=self.settings.exclude)}
        for item in self.settings.exclude:
            if item not in known:
                near = did_you_mean(item, (name for (name,) in self.work.ask("query/item_names", among=None)))
                if near:
                    raise SqlminerError(f"There is no item {item!r} to --exclude.{near}")
                self.notes.append(f"There was no item {item!r} to --exclude.")


def _chance_floor(segment: Segment) -> int:
    """The lowest count worth choosing unasked."""
    return HANDFUL if segment.transactions >= 100 else min(2, segment.transactions)
