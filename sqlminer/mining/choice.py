"""Chooses thresholds for a run that was given none, so that it gives something wherever something can be given."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sqlminer.engines.workspace import Workspace
from sqlminer.mining.search import Gives, Search, Threshold
from sqlminer.mining.task import Task
from sqlminer.model.errors import LimitError
from sqlminer.model.plan import Plan
from sqlminer.model.segment import Segment
from sqlminer.model.settings import HANDFUL

_ITEMSETS = 1000
_ITEMSETS_IF_NEED_BE = 5000


def choose(work: Workspace, task: Task, plan: Plan, segments: Sequence[Segment]) -> tuple[dict[int, int], bool]:
    """Each segment's minimum count, and whether the run must stop at pairs."""
    floors = {segment.id: max(segment.min_count, _chance_floor(segment)) for segment in segments if segment.min_count}
    chosen = Search(work, task, plan, floors).at_most(_ITEMSETS)
    if task.settings.max_length == 1:
        return _counts(chosen), False
    enough = Gives.RULES if task.settings.rules else Gives.ITEMSETS

    def improve(trial: Task, search: Callable[[Search], Mapping[int, Threshold]]) -> bool:
        lacking = {s: floor for s, floor in floors.items() if chosen[s].gives < enough and chosen[s].min_count > floor}
        found: Mapping[int, Threshold] = {}
        with suppress(LimitError):
            found = search(Search(work, trial, plan, lacking)) if lacking else {}
        better = {s: each for s, each in found.items() if min(each.gives, enough) > chosen[s].gives}
        chosen.update(better)
        return bool(better)

    # A small segment is skipped instead, and listed.
    if not task.source.by and chosen[1] == (floors[1], Gives.NOTHING):
        with suppress(LimitError):
            floors[1] = best_pair(work, task, plan, segments) or floors[1]
        improve(task, lambda search: search.at_most(_ITEMSETS))
    improve(task, lambda search: search.at_most(_ITEMSETS_IF_NEED_BE))
    # A kit of m items that always go together has 2^m itemsets at one count, but few pairs.
    only_pairs = improve(task.shortest(), lambda search: search.top(_ITEMSETS))
    return _counts(chosen), only_pairs


def best_pair(work: Workspace, task: Task, plan: Plan, segments: Sequence[Segment]) -> int | None:
    """The count of the most frequent pair, or wanted itemset, in any segment, if there is one at all."""
    found = Search(work, task.shortest(), plan, {segment.id: 1 for segment in segments if segment.transactions}).top(1)
    return max((each.min_count for each in found.values() if each.gives), default=None)


def _counts(chosen: Mapping[int, Threshold]) -> dict[int, int]:
    return {segment: each.min_count for segment, each in chosen.items()}


def _chance_floor(segment: Segment) -> int:
    """The lowest count worth choosing unasked."""
    return HANDFUL if segment.transactions >= 100 else min(2, segment.transactions)
