"""The few rules that are worth reading first, for the first screen and for the report."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice, zip_longest

from attrs import evolve

from sqlminer.model.questions import RuleQuestion, RuleSelection
from sqlminer.queries import rules
from sqlminer.queries.answer import Answer
from sqlminer.queries.stored import StoredRun
from sqlminer.queries.variety import Candidate, Finding, varied

_ROWS, _MOST_SEGMENTS = 10, 40
_CANDIDATES, _CANDIDATES_IN_A_SEGMENT = 10_000, 1000


def top_rules(run: StoredRun, question: RuleQuestion) -> Answer:
    """Each segment's best finding, the largest segment's first; then each one's second best, and so on."""
    selection = rules.select(run, question)
    segments = [each.id for each in sorted(run.segments, key=lambda each: -each.transactions) if each.min_count]
    limit = question.limit
    found = find(run, selection, segments, limit or _MOST_SEGMENTS, limit or _ROWS)
    most = max(_ROWS, len(found)) if limit is None else limit
    in_turns = chain.from_iterable(zip_longest(*found.values()))
    answer = as_rules(run, question, selection, list(islice(filter(None, in_turns), most)))
    answer.why_empty = lambda: _why_none(run, question)
    return answer


def find(
    run: StoredRun, selection: RuleSelection, segments: Sequence[int], most_segments: int, most: int
) -> dict[int, list[Finding]]:
    """At `most` so many findings for each of the first `most_segments` of the `segments` that have any."""
    rhs_length = max(1, len((selection.sides & run.settings.sides.map(run.codes)).rhs.needs))
    selection = replace(
        selection,
        lengths=evolve(selection.lengths, max_rhs=min(rhs_length, selection.lengths.max_rhs or rhs_length)),
        rhs_depth=min(selection.rhs_depth, rhs_length),
    )
    lengths: dict[int, dict[int, int]] = {}
    for segment, length, count in run.ask("findings/lengths", selection=selection):
        lengths.setdefault(segment, {})[length] = count
    candidates: dict[int, list[Candidate]] = {
        each: [] for each in [s for s in segments if s in lengths][:most_segments]
    }
    if not candidates:
        return {}
    share = max(_CANDIDATES // len(candidates), _CANDIDATES_IN_A_SEGMENT, 10 * most)
    longest_lhs = max(_length_that_gives(share, lengths[segment]) for segment in candidates)
    for segment, itemset_id, lhs_id, lhs, rhs, *figures in run.ask(
        "findings/candidates", selection=selection, segment_ids=candidates, most=share, longest_lhs=longest_lhs
    ):
        candidates[segment].append(Candidate(itemset_id, lhs_id, frozenset(lhs), frozenset(rhs), *figures))
    ties: dict[int, list[tuple[int, float]]] = {}
    for a, b, lift in run.ask("findings/ties", segment_ids=candidates):
        ties.setdefault(a, []).append((b, lift))
        ties.setdefault(b, []).append((a, lift))
    return {segment: list(islice(varied(some, ties), most)) for segment, some in candidates.items()}


def _length_that_gives(wanted: int, counts: dict[int, int]) -> int:
    totals = zip(counts, accumulate(counts.values()), strict=True)
    return next((length for length, total in totals if total >= wanted), max(counts))


def as_rules(run: StoredRun, question: RuleQuestion, selection: RuleSelection, found: Sequence[Finding]) -> Answer:
    """The findings in their order, each with its `rank` and with how many rules it `stands_for`."""
    ranked = list(enumerate(found, 1))
    members = [
        (rank, code, code in each.rule.items, len(each.rule.items))
        for rank, each in ranked
        for code in sorted(each.range)
    ]
    counts = dict(run.ask("findings/stands_for", selection=selection, members=members)) if found else {}
    chosen = [(each.rule.itemset_id, each.rule.lhs_id, rank, counts[rank]) for rank, each in ranked]
    no_rule = [(0, 0, 0, 0)]
    answer = rules.selected_rules(run, question, replace(selection, chosen=chosen or no_rule), "stands_for", "rank")
    return replace(answer, order=["rank ASC"])


def _why_none(run: StoredRun, question: RuleQuestion) -> str:
    every = rules.rules(run, question)
    if every.why_empty and not run.engine.rows(every.sql(1)):
        return every.why_empty()
    return "No rule has a lift above 1: each holds only as often as chance would have it. `sqlminer rules` lists them."
