"""Chooses what a page holds of a run: its largest segments, and their best rules and commonest items."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlminer.model.errors import LimitError
from sqlminer.model.questions import RuleQuestion, RuleSelection
from sqlminer.model.segment import Segment
from sqlminer.model.text import printable
from sqlminer.output.rows import Rows
from sqlminer.queries import findings
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun

_COMMON_ITEMS = 15
_FINDINGS = 6
_LONGEST_NAME = 160


class Rule(NamedTuple):
    """Items are positions in `Contents.names`. The page works out the measures from the counts."""

    lhs: list[int]
    rhs: list[int]
    baskets: int
    lhs_baskets: int
    rhs_baskets: int
    redundant: bool


class Finding(NamedTuple):
    lhs: list[str]
    rhs: list[str]
    lhs_baskets: int
    confidence: float
    lift: float
    stands_for: int

    @property
    def usual(self) -> float:
        return self.confidence / self.lift


@dataclass
class Part:
    """One segment, or all of a run that has none."""

    name: str
    transactions: int
    min_count: int | None
    rule_count: int = 0
    rules: list[Rule] = field(default_factory=list)
    common: list[tuple[list[int], int]] = field(default_factory=list)
    """Items and pairs of them, with their counts."""


class Contents:
    def __init__(self, run: StoredRun, question: RuleQuestion, max_rules: int, max_segments: int) -> None:
        self._run, self.question = run, question
        self._positions: dict[str, int] = {}
        mined = sorted((each for each in run.segments if each.min_count), key=lambda each: -each.transactions)
        self._parts = {each.id: _part(each) for each in mined[:max_segments]}
        self.parts = list(self._parts.values()) or [Part("", run.totals.transactions or 0, None)]
        self.findings: dict[int, list[Finding]] = {segment: [] for segment in self._parts}
        self.segment_count = len(mined)
        self.rule_count: int | None = 0
        """None if the rules are too many to make."""
        if self._parts:
            self._add_common()
            try:
                self._add_rules(max_rules)
            except LimitError:
                self.rule_count = None
        self.names = [_shortened(name) for name in self._positions]

    def _add_common(self) -> None:
        arguments = {
            "segment_ids": self._parts,
            "most": _COMMON_ITEMS,
            "excluded": self._run.codes(self.question.exclude),
        }
        for segment, items, count in self._run.ask("report/common", **arguments):
            self._parts[segment].common.append((self._numbered(items), count))

    def _add_rules(self, max_rules: int) -> None:
        selection = select(self._run, self.question)
        counts = dict(self._run.ask("query/rule_counts", selection=selection))
        self.rule_count = sum(counts.values())
        for segment, part in self._parts.items():
            part.rule_count = counts.get(segment, 0)
        most = _fair_share([part.rule_count for part in self.parts], max_rules)
        for segment, lhs, rhs, *figures in self._run.ask(
            "report/rules", selection=selection, segment_ids=self._parts, most=most
        ):
            self._parts[segment].rules.append(Rule(self._numbered(lhs), self._numbered(rhs), *figures))
        self._add_findings(selection)

    def _add_findings(self, selection: RuleSelection) -> None:
        found = findings.find(self._run, selection, list(self._parts), len(self._parts), _FINDINGS)
        chosen = [(segment, finding) for segment, some in found.items() for finding in some]
        answer = findings.as_rules(self._run, self.question, selection, [finding for _, finding in chosen])
        for (segment, finding), row in zip(chosen, Rows(answer, None, self._run), strict=True):
            lhs, rhs = ([_shortened(str(item)) for item in side] for side in (row.lhs, row.rhs))
            self.findings[segment].append(
                Finding(lhs, rhs, finding.rule.lhs_count, row.confidence, row.lift, row.stands_for)
            )

    def _numbered(self, items: Iterable[object]) -> list[int]:
        return [self._positions.setdefault(str(item), len(self._positions)) for item in items]


def _part(segment: Segment) -> Part:
    return Part(_shortened(segment.name or "(blank)"), segment.transactions, segment.min_count)


def _fair_share(counts: list[int], budget: int) -> int:
    """How many rules each segment may give by lift, and again by count. Small ones leave more room."""
    if sum(counts) <= budget:
        return budget
    shares = range(1, budget + 1)
    return max(1, bisect_right(shares, budget, key=lambda share: sum(min(count, 2 * share) for count in counts)))


def _shortened(name: str) -> str:
    """Cut in the middle, since long names often differ only at their ends."""
    name, half = printable(name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"
