"""Why an itemset is, or is not, in a run."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from sqlminer.model.errors import UsageError
from sqlminer.model.segment import Segment
from sqlminer.model.text import counted
from sqlminer.queries import targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.counting import counter
from sqlminer.queries.stored import Item, StoredRun


class _Answer(NamedTuple):
    segment_id: int
    verdict: str
    explanation: str
    count: int | None = None  # type: ignore[assignment]
    subset: tuple[str, ...] = ()
    """The identities of the items that are the reason."""


def why(run: StoredRun, names: object, segment: object) -> Answer:
    run.refuse_if_next("why")
    items, only = sorted(run.find_items(names), key=lambda item: item.shown), run.find_segment(segment)
    if not items:
        raise UsageError("Name one item or more.")
    asked = tuple(item.identity for item in items)
    stored = {frozenset(row[1]): row[2] for row in run.ask("query/subsets", items=run.items.sql, identities=asked)}
    related = (
        {frozenset(pair) for pair in run.ask("query/all", table=run.tables["ancestor_pairs"])}
        if "ancestor_pairs" in run.tables
        else set()
    )

    @cache
    def counts_in_source() -> dict[int, int]:
        return _counts(run, asked)

    answers = [
        _explain(run, each, items, stored, related, counts_in_source)
        for each in ([only] if only else run.segments)
        if each.transactions
    ]
    numbers = {some: number for number, some in enumerate(dict.fromkeys([asked, *(each.subset for each in answers)]))}
    query = run.render(
        "query/explanations",
        items=run.items.sql,
        members=[(number, identity) for some, number in numbers.items() for identity in some],
        answers=[(*answer[:-1], numbers[answer.subset]) for answer in answers],
    )
    return run.answer(query, [], "answers")


def _counts(run: StoredRun, identities: Sequence[str]) -> dict[int, int]:
    """The itemset's count in each segment where it occurs."""
    k, source = len(identities), run.unchanged_source()
    coded = run.render("recount/one_itemset_codes", items=run.items.sql, identities=list(enumerate(identities, 1)))
    with counter(run) as counting:
        counting.give("recount/one_itemset", k=k)
        counts = dict(run.engine.rows(counting.work.whole(counting.in_own_rows(run, source, coded, k))))
    # The whole itemset has the last of a segment's ids.
    return {segment.id: counts.get((segment.id + 1) * k * k, 0) for segment in run.segments}


def _explain(
    run: StoredRun,
    segment: Segment,
    items: Sequence[Item],
    stored: dict[frozenset[int | None], int],
    related: set[frozenset[int | None]],
    counts_in_source: Callable[[], dict[int, int]],
) -> _Answer:
    def codes(some: Sequence[Item]) -> frozenset[int | None]:
        return frozenset(item.codes.get(segment.id) for item in some)

    def is_wanted(some: Sequence[Item]) -> bool:
        return targets.is_wanted(run, [item.identity for item in some])

    def answer(verdict: str, reason: str, count: int | None = None, subset: Sequence[Item] = ()) -> _Answer:
        return _Answer(segment.id, verdict, f"{_set(items)} {reason}.", count, tuple(item.identity for item in subset))

    if segment.min_count is None:
        return answer("skipped", f"was not counted: the segment is too small (n = {segment.transactions:,})")
    if count := stored.get(codes(items)):
        share = f"{count:,} of {segment.transactions:,} transactions"
        return answer("frequent", f"is frequent: it is in {share}, and {segment.min_count:,} are needed", count)
    if excluded := [item for item in items if item.identity in run.excluded]:
        return answer("excluded", f"was not counted: --exclude left out {_set(excluded)}", subset=excluded)
    for pair in combinations(items, 2):
        if codes(pair) in related:
            return answer("hierarchy", f"was not counted: {_set(pair)} is an item with its own category", subset=pair)
    if not is_wanted(items):
        count = counts_in_source().get(segment.id, 0)
        reason = f"is part of no rule for {run.settings.side_flags}, which the run was mined for"
        return answer("not wanted", f"was left out: it is in {counted(count, 'transaction')}, but {reason}", count)
    for k in range(1, min(len(items) - 1, run.settings.max_length or len(items)) + 1):
        for subset in combinations(items, k):
            if codes(subset) not in stored and is_wanted(subset):
                return answer(
                    "pruned",
                    f"was ruled out uncounted: its subset {_set(subset)} is not frequent",
                    subset=subset,
                )
    if len(items) > (run.settings.max_length or len(items)):
        return answer("too long", f"was not counted: the run stopped at --max-length {run.settings.max_length}")
    count = counts_in_source().get(segment.id, 0)
    short = f"{segment.min_count - count:,} short of the {segment.min_count:,} needed"
    # Among a target's holders, a subset without the target may have ruled it out first.
    was_counted = "was counted and " * (not run.targeted)
    return answer("infrequent", f"{was_counted}is not frequent: it is in {count:,} transactions, {short}", count)


def _set(items: Sequence[Item]) -> str:
    return "{" + ", ".join(item.shown for item in items) + "}"
