"""Takes the steps of one run, from (tid, item) rows to working tables of itemsets and rules, and guides them."""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from time import perf_counter

from attrs import evolve

from sqlminer.engines.workspace import Workspace
from sqlminer.mining.choice import best_pair, choose
from sqlminer.mining.levels import Levels
from sqlminer.mining.next_orders import on_pairs, paired
from sqlminer.mining.recount import Recount
from sqlminer.mining.search import Search, beside, set_min_counts
from sqlminer.mining.steps import all_steps, count_items, count_transactions, stored_depth
from sqlminer.mining.task import Step, Task, take
from sqlminer.model.errors import LimitError, SqlminerError
from sqlminer.model.level import Level
from sqlminer.model.plan import Plan
from sqlminer.model.record import BasketSizes
from sqlminer.model.rule_shapes import possible_rules, rule_shape, too_many_rules
from sqlminer.model.segment import Segment
from sqlminer.model.sides import Names, Sides
from sqlminer.model.source import Source
from sqlminer.model.text import counted

log = logging.getLogger("sqlminer")


class Miner:
    def __init__(
        self,
        work: Workspace,
        task: Task,
        plan: Plan,
        name_items: Callable[[], tuple[list[str], Sides[Names]]],
        progress: Callable[[Level], object] | None,
        succession: Sequence[str] = (),
    ) -> None:
        """`name_items` labels the counted items, and gives those to exclude and those of the sides.

        `succession` is the columns of --customer and --time."""
        self.source, self._succession = task.source, succession
        self.work, self.task, self.plan, self._name_items, self._progress = work, task, plan, name_items, progress
        self.levels: list[Level] = []
        self.rhs_depth = 0
        """How many of the tables rules_1, rules_2 … are to be stored."""
        self.notes: list[str] = []
        self.basket_sizes: BasketSizes | None = None
        self._segments: list[Segment] = []
        self._rules = 0
        self._started = perf_counter()

    def mine(self, snapshot: AbstractContextManager[object]) -> None:
        """The steps that read the source are taken inside `snapshot`."""
        with ExitStack() as reading:
            reading.enter_context(snapshot)
            for step in all_steps(self.task, self):
                take(self.work, step)
                is_last_read = not self.task.sides or "given" in self.work.tables
                if isinstance(step, Step) and step.table == "baskets" and is_last_read:
                    reading.close()
        if any(segment.min_count for segment in self._segments):
            self._suggest_threshold()

    def how_to_read(self, source: Source) -> Source:
        rows = self.work.ask(
            "query/segments", segments=self.work.tables["segments"], segmented=bool(self.task.source.by)
        )
        self._segments = [Segment(*row) for row in rows]
        if not any(segment.transactions for segment in self._segments):
            raise SqlminerError("The source has no transactions. Check --table, --tid and --where.")
        self.basket_sizes = BasketSizes(*map(int, self.work.ask("plan/basket_sizes")[0]))
        return evolve(
            source,
            skip_rows_without_tid=any(segment.rows_without_tid for segment in self._segments),
            hashes_tids=source.hashes_tids and not self.work.ask("plan/hash_clashes"),
        )

    def name_items(self, task: Task) -> Task:
        excluded, sides = self._name_items()
        task = replace(task, excluded=excluded, sides=sides)
        return self._on_order_pairs(task) if self._succession else task

    def _on_order_pairs(self, task: Task) -> Task:
        """Start again from the count of the transactions, which are pairs of orders from here on."""
        pairs, notes = paired(self.work, task.source, *self._succession)
        if rows := sum(segment.rows_without_tid for segment in self._segments):
            notes.append(f"Left out {counted(rows, 'row')} with no tid.")
        self.notes += notes
        task = on_pairs(self.work, task, pairs)
        take(self.work, count_transactions(task.source, task.settings))
        take(self.work, count_items(self.how_to_read(task.source)))
        return task

    def recount(self, task: Task) -> Recount:
        return Recount(self.work, task, self.plan)

    def settle(self, task: Task) -> tuple[Task, Levels]:
        self.task = task
        counts = {segment.id: segment.min_count for segment in self._segments if segment.min_count}
        if counts and (task.settings.top_k or not task.settings.has_threshold):
            counts = self._search(counts)
        return self.task, Levels(self.work, self.task, self.plan, min(counts.values(), default=1), self._note_level)

    def _search(self, floors: dict[int, int]) -> dict[int, int]:
        if top_k := self.task.settings.top_k:
            found = Search(self.work, self.task, self.plan, floors).top(top_k)
            return {segment: each.min_count for segment, each in found.items()}
        counts, only_pairs = choose(self.work, self.task, self.plan, self._segments)
        if only_pairs:
            self.task = self.task.shortest()
            self.notes.append(
                f"So many items always go together that sqlminer chose --max-length {self.task.settings.max_length}. "
                "For longer itemsets, give a threshold and a --max-length, or --exclude all but one of those items."
            )
        set_min_counts(self.work, self.task, counts)
        return counts

    def _note_level(self, level: Level) -> None:
        if level.level == 1:
            level = level._replace(seconds=perf_counter() - self._started)
        log.info("%s", level)
        self.levels.append(level)
        if self._progress:
            self._progress(level)

    def rule_limit(self, r: int) -> int | None:
        max_rows = self.task.settings.max_rows
        return max_rows - self._rules + 1 if self.task.sides or possible_rules(self.levels, r) > max_rows else None

    def rules_go_on(self, r: int) -> bool:
        settings, found = self.task.settings, self.work.count(f"rules_{r}")
        self._rules += found
        if self._rules > settings.max_rows:
            refusal = too_many_rules(
                settings.max_rows, rule_shape(stored_depth(self.task, len(self.levels)), settings)[1]
            )
            self.notes.append(f"The itemsets are stored, but no rules. {refusal}")
            self.rhs_depth = 0
            return False
        self.rhs_depth = r
        return found > 0

    def _suggest_threshold(self) -> None:
        """Note what would give something, if this run gave next to nothing."""
        has_items, has_pairs = (len(self.levels) >= k and self.levels[k - 1].frequent for k in (1, 2))
        if self.task.sides:
            has_pairs = bool(
                self.work.ask("query/any_rule_itemset", run={"tables": self.work.tables, "targeted": True})
            )
            best, found = (
                "most frequent one",
                f"No itemset that could give a rule with {self.task.settings.target} is frequent",
            )
            none = "No transaction holds one, so no threshold would help."
        else:
            best = "most frequent pair"
            found = "No two items are frequent together, so there are no rules" if has_items else "Nothing is frequent"
            none = "No transaction holds two items, so no threshold would help. Check that --tid names the orders."
        if has_pairs or (has_items and self.task.settings.max_length == 1):
            return
        try:
            count = self._best_pair()
        except LimitError:
            fix = "Try a lower threshold."
        else:
            instead = " in place of --min-support" if self.task.settings.min_support else ""
            longest, needed = self.task.settings.max_length, self.task.shortest().settings.max_length or 2
            longer = f" and --max-length {needed}" if longest and 1 < longest < needed else ""
            fix = f"The {best} would appear at --min-count {count}{instead}{longer}." if count else none
        self.notes.append(f"{found}. {fix}")

    def _best_pair(self) -> int | None:
        with beside(self.work) as trial:
            return best_pair(trial, self.task, self.plan, self._segments)
