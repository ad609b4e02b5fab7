"""What a run that was mined for a target can answer. It holds the wanted itemsets and their subsets, and no others."""

from collections.abc import Collection, Iterable, Sequence

from sqlminer.model.errors import SqlminerError
from sqlminer.model.sides import Names, Sides
from sqlminer.queries.stored import StoredRun

_Identities = frozenset[str]


def identified(run: StoredRun, sides: Sides[Names]) -> Sides[_Identities]:
    return sides.map(lambda patterns: _identities(run, patterns))


def _identities(run: StoredRun, patterns: Sequence[str]) -> _Identities:
    return frozenset(item.identity for items in run.find_patterns(patterns).values() for item in items)


def _allowed(sides: Sides[_Identities]) -> _Identities | None:
    """The only items that were counted, if there are such."""
    return sides.lhs.only[0] | sides.rhs.only[0] if sides.lhs.only and sides.rhs.only else None


def is_wanted(run: StoredRun, identities: Collection[str]) -> bool:
    """Whether the run would hold an itemset of these items, if it were frequent."""
    sides = identified(run, run.settings.sides)
    allowed = _allowed(sides)
    return not any(needed.isdisjoint(identities) for needed in sides.sets) and (
        allowed is None or allowed.issuperset(identities)
    )


def check_rules(run: StoredRun, asked: Sides[Names]) -> None:
    """A question narrows the run's rules. It may not ask for other items on a side than the run was mined for."""
    if not (run.targeted and asked):
        return
    own, given = identified(run, run.settings.sides), identified(run, asked)
    for side, wanted in ((given.lhs, own.lhs), (given.rhs, own.rhs)):
        widens = side and not _implies(side.sets, wanted.sets)
        outside = any(items.isdisjoint(only) for items in side.sets for only in wanted.only)
        if widens or outside or ((own & given).clash() and not run.settings.next):
            raise refusal(run, "other rules", "To narrow its rules, give those flags too. Otherwise mine again.")


def check_itemsets(run: StoredRun, contains: Names, needs_supersets: bool) -> None:
    if not run.targeted:
        return
    own, sets = identified(run, run.settings.sides), [_identities(run, [pattern]) for pattern in contains]
    allowed = _allowed(own)
    if allowed is not None and (needs_supersets or not all(items <= allowed for items in sets)):
        raise refusal(run, "other items", "Mine again without those flags.")
    if sets and not _implies(sets, own.sets):
        raise refusal(run, "itemsets without such items", "Give --contains for them too, or mine again.")


def _implies(sets: Sequence[_Identities], others: Iterable[_Identities]) -> bool:
    """Whether having an item of each of the `sets` means having one of each of the `others`."""
    return all(any(items <= other for items in sets) for other in others)


def refusal(run: StoredRun, what: str, fix: str) -> SqlminerError:
    return SqlminerError(
        f"Run {run.record.name!r} was mined for {run.settings.side_flags}, and did not count {what}. {fix}"
    )


def notes(run: StoredRun, noun: str) -> list[str]:
    return [f"These are only the {noun} for {run.settings.side_flags}, as the run was mined."] * run.targeted
