"""Pairs of frequent items that avoid each other."""

from math import log

from sqlminer.model.errors import LimitError
from sqlminer.model.recounts import Avoidance
from sqlminer.model.sides import Names
from sqlminer.model.text import counted
from sqlminer.queries import targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.counting import counter
from sqlminer.queries.stored import StoredRun


def substitutes(run: StoredRun, patterns: Names, question: Avoidance) -> Answer:
    """With `patterns`, only the pairs that have such an item."""
    run.refuse_if_next("substitutes")
    if run.targeted:
        raise targets.refusal(run, "all frequent items", "Mine again without those flags.")
    only, asked = run.find_segment(question.segment), run.codes(patterns) if patterns else None
    items = run.render(
        "substitutes/items", segment_id=only and only.id, asked=asked, excluded=run.codes(question.exclude)
    )
    # The slack is for rounding.
    pairs = run.render("substitutes/pairs", items=items, surprise=-log(question.alpha) * (1 - 1e-6))
    [(tests, to_count)] = run.ask("substitutes/sizes", items=items, pairs=pairs)
    if to_count > (max_rows := question.max_rows or run.settings.max_rows):
        raise LimitError(
            f"There are {to_count:,} pairs to count, over the limit of {max_rows:,} rows. "
            "Name an item, lower --alpha, or raise --max-rows."
        )

    def avoiding(pairs: str, named: bool) -> str:
        return run.render("substitutes/avoiding", counted=pairs, question=question, tests=tests or 1, named=named)

    source = run.unchanged_source()
    with counter(run) as counting:
        counting.give("substitutes/given", pairs=pairs)
        counts = counting.in_own_rows(run, source, run.render("substitutes/codes"), depth=2)
        passed = counting.keep(avoiding(counting.work.render("substitutes/counted", counts=counts), False))
    answer = run.answer(avoiding(passed, named=True), ["fisher_p ASC", "expected DESC", "items ASC"], "pairs")
    answer.why_empty = lambda: _why_empty(tests, question)
    return answer


def _why_empty(tests: int, question: Avoidance) -> str:
    if not tests:
        return "There is no such pair of frequent items. Mine again with a lower --min-count or --min-support."
    adjusted = f" and --adjust {question.adjust}" * bool(question.adjust)
    return f"Of {counted(tests, 'pair')}, none meets less often than chance at --alpha {question.alpha:g}{adjusted}."
