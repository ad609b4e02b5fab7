"""Chooses what a page holds of a run: its largest segments, and their best rules and commonest items."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlminer.model.errors import LimitError
from sqlminer.model.questions import RecountedQuestion, RuleQuestion, RuleSelection
from sqlminer.output.report.names import ItemNames, readable
from sqlminer.output.rows import Row, Rows
from sqlminer.queries import findings
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun

_COMMON_ITEMS = 15
_FINDINGS = 6


class Finding(NamedTuple):
    lhs: list[int]
    rhs: list[int]
    lhs_count: int
    measures: Row


class Check(NamedTuple):
    """How a segment's rules fared in the rows to validate on."""

    transactions: int
    held: int
    never_came_up: int


@dataclass
class Part:
    """One segment, or all of a run that has none. Items are positions in `Contents.names`."""

    name: str
    transactions: int
    min_count: int | None
    item_count: int = 0
    levels: dict[int, int] = field(default_factory=dict)
    """How many itemsets there are of each length."""
    common: list[tuple[list[int], int]] = field(default_factory=list)
    """Items and pairs of them, with their counts."""
    rule_count: int = 0
    rules: list[tuple[Any, ...]] = field(default_factory=list)
    """The columns of sql/report/rules.sql. The page works out the measures from the counts."""
    tallies: dict[str, dict[int, int]] = field(default_factory=lambda: {"lhs": {}, "rhs": {}})
    """If some rules are left out: how many of them all have an item on each side."""
    findings: list[Finding] = field(default_factory=list)
    check: Check | None = None


class Contents:
    def __init__(
        self, run: StoredRun, question: RuleQuestion, recounted: RuleSelection | None, max_rules: int, max_segments: int
    ) -> None:
        self._run, self._question, self.names = run, question, ItemNames(run)
        mined = sorted((each for each in run.segments if each.min_count), key=lambda each: -each.transactions)
        only = run.find_segment(question.segment)
        chosen = [only] if only else mined[:max_segments]
        names = readable(each.name or "(blank)" * run.segmented for each in chosen)
        self._parts = {
            each.id: Part(name, each.transactions, each.min_count) for each, name in zip(chosen, names, strict=True)
        }
        self.parts = list(self._parts.values()) or [Part("", run.totals.transactions or 0, None, run.totals.items)]
        self.mined_segments, self.too_many_rules = len(mined), False
        self.share = max_rules
        """How many rules a segment may give by lift, and again by count."""
        if self._parts:
            self._add_itemsets()
            try:
                self._add_rules(recounted or select(run, question), max_rules)
            except LimitError:
                self.too_many_rules = True

    def _add_itemsets(self) -> None:
        run, parts = self._run, self._parts
        for segment, level, size in run.ask("report/sizes", segment_ids=parts):
            parts[segment].levels[level] = size
        for part in self.parts:
            part.item_count = part.levels.pop(0, 0)
        excluded = run.codes(self._question.exclude)
        for segment, items, count in run.ask("report/common", segment_ids=parts, most=_COMMON_ITEMS, excluded=excluded):
            parts[segment].common.append((self.names.numbered(items), count))

    def _add_rules(self, selection: RuleSelection, max_rules: int) -> None:
        run, parts, numbered = self._run, self._parts, self.names.numbered
        plain = replace(selection, recounted=None)
        counts = dict(run.ask("query/rule_counts", selection=plain))
        for segment, part in parts.items():
            part.rule_count = counts.get(segment, 0)
        self.share = _fair_share([part.rule_count for part in self.parts], max_rules)
        for segment, lhs, rhs, *rest in run.ask(
            "report/rules", selection=selection, segment_ids=parts, most=self.share
        ):
            parts[segment].rules.append((numbered(lhs), numbered(rhs), *rest))
        self._add_tallies(plain, max_rules // 4)
        self._add_findings(plain, selection)
        for segment, *figures in run.ask("report/held", selection=selection) if selection.recounted else ():
            if segment in parts:
                parts[segment].check = Check(*figures)

    def _add_tallies(self, selection: RuleSelection, most: int) -> None:
        capped = {segment: part for segment, part in self._parts.items() if len(part.rules) < part.rule_count}
        for side in ("lhs", "rhs") if capped else ():
            rows = self._run.ask("report/tallies", selection=selection, segment_ids=capped, side=side, most=most)
            for segment, item, tally in rows:
                [position] = self.names.numbered([item])
                capped[segment].tallies[side][position] = tally

    def _add_findings(self, plain: RuleSelection, selection: RuleSelection) -> None:
        """Only those that chance is unlikely to explain, since a reader takes a headline for a fact."""
        run, numbered = self._run, self.names.numbered
        found = findings.find(run, plain, list(self._parts), len(self._parts), _FINDINGS)
        chosen = [(segment, each) for segment, some in found.items() for each in some if each.rule.is_sound]
        question = self._question.only(RecountedQuestion) if selection.recounted else self._question
        answer = findings.as_rules(run, question, selection, [finding for _, finding in chosen])
        for (segment, finding), row in zip(chosen, Rows(answer, None, run), strict=True):
            told = Finding(numbered(row.lhs), numbered(row.rhs), finding.rule.lhs_count, row)
            self._parts[segment].findings.append(told)


def _fair_share(counts: list[int], budget: int) -> int:
    """Small segments leave more room for the others."""
    if sum(counts) <= budget:
        return budget
    shares = range(1, budget + 1)
    return max(1, bisect_right(shares, budget, key=lambda share: sum(min(count, 2 * share) for count in counts)))
