"""Chooses, from one segment's rules, a few that each say something else. Items are codes here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from sqlminer.model.settings import HANDFUL

Ties = Mapping[int, Sequence[tuple[int, float]]]
"""For each item, those that it goes with as in a range of products, and the pair's lift."""

_NEARLY = 0.9


@dataclass
class Candidate:
    itemset_id: int
    lhs_id: int
    lhs: frozenset[int]
    rhs: frozenset[int]
    count: int
    lhs_count: int
    rhs_count: int
    n: int
    confidence_low: float
    lift_low: float
    strength: float

    @cached_property
    def items(self) -> frozenset[int]:
        return self.lhs | self.rhs

    @property
    def confidence(self) -> float:
        return self.count / self.lhs_count

    @property
    def lift(self) -> float:
        return self.count * self.n / (self.lhs_count * self.rhs_count)

    @property
    def is_sound(self) -> bool:
        return self.count >= HANDFUL and self.lift_low > 1


@dataclass
class Finding:
    rule: Candidate
    range: frozenset[int]
    """Its items, and those that go with them about as strongly."""

    def stands_for(self, other: Candidate) -> bool:
        return other.items <= self.range or other.items >= self.rule.items


@dataclass
class _Chooser:
    rules: list[Candidate]
    ties: Ties
    found: list[Finding] = field(default_factory=list)
    named: Counter[int] = field(default_factory=Counter)
    in_ranges: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        # Every rule has the target that a run was mined for, so that repeats nothing.
        self._target = frozenset(item for item in self.rules[0].items if all(item in rule.items for rule in self.rules))

    def findings(self) -> Iterator[Finding]:
        """The strongest first, but a rule that repeats less of the earlier ones comes before one that repeats more."""
        tests: list[Callable[[Candidate], bool]] = [
            lambda rule: self.in_ranges.isdisjoint(rule.items),
            lambda rule: self.named.keys().isdisjoint(rule.items),
            lambda rule: self.in_ranges.isdisjoint(rule.lhs),
        ]
        for _, graded in groupby(sorted(self.rules, key=self._grade), key=self._grade):
            rules = list(graded)
            for is_new in tests:
                yield from self._untold(filter(is_new, rules))
            while finding := next(self._untold(self._with_a_new_item(rules)), None):
                yield finding

    def _grade(self, rule: Candidate) -> int:
        """Lower is better. All rules for a target share an item anyway, so a weak one gains nothing by being new."""
        if not rule.is_sound:
            return 2
        return int(bool(self._target) and 4 * (rule.lift_low - 1) < self._best_lift - 1)

    @cached_property
    def _best_lift(self) -> float:
        return next(rule.lift_low for rule in self.rules if rule.is_sound)

    def _with_a_new_item(self, rules: Iterable[Candidate]) -> list[Candidate]:
        new = (rule for rule in rules if not self.in_ranges.issuperset(rule.items - self._target))
        return sorted(new, key=lambda rule: sum(self.named[item] for item in rule.lhs))

    def _untold(self, rules: Iterable[Candidate]) -> Iterator[Finding]:
        for rule in rules:
            if not self._is_told(rule) and not self._is_told(shortest := self._shortest_form(rule)):
                yield self._add(shortest)

    def _is_told(self, rule: Candidate) -> bool:
        return any(finding.stands_for(rule) for finding in self.found)

    @cached_property
    def _by_rhs(self) -> dict[frozenset[int], list[Candidate]]:
        groups: dict[frozenset[int], list[Candidate]] = {}
        for rule in sorted(self.rules, key=lambda rule: len(rule.lhs)):
            groups.setdefault(rule.rhs, []).append(rule)
        return groups

    def _shortest_form(self, rule: Candidate) -> Candidate:
        """The rule without the items that add little to its confidence, or no more than chance could."""
        enough = min(rule.confidence_low, _NEARLY * rule.confidence)
        return next(
            other
            for other in self._by_rhs[rule.rhs]
            if other.lhs <= rule.lhs and other.confidence >= enough and other.is_sound >= rule.is_sound
        )

    def _add(self, rule: Candidate) -> Finding:
        members, reached = set[int](), rule.items - self._target
        while reached:
            members |= reached
            tied = (other for item in reached for other, lift in self.ties.get(item, ()) if 2 * lift >= rule.lift)
            reached = frozenset(tied) - members
        self.named.update(rule.items - self._target)
        self.in_ranges |= members - self._target
        self.found.append(Finding(rule, rule.items | members))
        return self.found[-1]


def varied(rules: Sequence[Candidate], ties: Ties) -> Iterator[Finding]:
    """The `rules` have a lift above 1, and are not empty."""
    ranked = sorted(rules, key=lambda rule: (-rule.strength, -rule.confidence, sorted(rule.lhs), sorted(rule.rhs)))
    return _Chooser(ranked, ties).findings()
