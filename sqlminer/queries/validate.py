"""How a run's rules hold in other rows."""

from dataclasses import replace

from attrs import evolve

from sqlminer.model.arguments import decimal_text
from sqlminer.model.errors import SqlminerError
from sqlminer.model.questions import RuleQuestion, RuleSelection
from sqlminer.model.text import counted, percent
from sqlminer.queries import rules, targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.counting import counter
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.stored import StoredRun

_BRIEF = ("confidence", "new_confidence", "held", "new_lift", "new_count", "lift", "count")


def validate(rows: OtherRows, question: RuleQuestion) -> Answer:
    run = rows.run
    selection, only = rules.select(run, question), run.find_segment(question.segment)
    rows.require(only)
    with counter(run) as counting:
        wanted = run.render("query/rule_parts", selection=selection)
        counting.give("recount/given", wanted=wanted, depth=selection.longest)
        counts = counting.keep(counting.in_other_rows(rows, selection.longest, only), rows.spool)
    [(transactions,)] = run.ask("query/recounted_size", recounted=counts)
    if not transactions:
        raise SqlminerError(_why_none(rows))
    selection = replace(selection, recounted=counts)
    answer = rules.selected_rules(run, question, selection)
    files = answer.source_files
    answer.source_files, answer.spool = lambda: files() | rows.files, rows.spool
    asked_for = [*filter(None, [question.sort]), *question.measures, *question.from_rows, *dict(question.measure)]
    answer.brief = ["lhs", "rhs", *asked_for, *_BRIEF]
    answer.summary = _summary(run, question, selection, answer, transactions)
    answer.notes += [*rows.found.notes, *counting.notes, *targets.notes(run, "rules")]
    plain = replace(selection, recounted=None)
    answer.why_empty = lambda: _why_empty(run, question, plain)
    return answer


def _why_none(rows: OtherRows) -> str:
    if rows.source.by:
        return f"No {rows.run.settings.transaction} of the source is in a segment that was asked about."
    return "No customer of the source has two orders, so there is nothing to count."


def _why_empty(run: StoredRun, question: RuleQuestion, selection: RuleSelection) -> str:
    if question.where and run.engine.count(run.render("query/kept_ids", selection=selection)):
        return "No rule passes --having."
    why = rules.rules(run, evolve(question, where=None, sort=None, measure=()).only(RuleQuestion)).why_empty
    return why() if why else ""


def _summary(run: StoredRun, question: RuleQuestion, selection: RuleSelection, answer: Answer, n: int) -> str:
    is_narrowed = question.needs_more_than_counts or question.one_per_itemset
    unnamed = run.render("query/kept_measures", selection=selection, measures=("held", "new_confidence"))
    [(total, held, untested)] = run.ask("query/held", rules=answer.query if is_narrowed else unnamed)
    if not total:
        return ""
    return (
        f"{held:,} of {counted(total, 'rule')} ({percent(held / total)}) held in the "
        f"{counted(n, 'new ' + run.settings.transaction)}, at a confidence of {decimal_text(selection.confidence)}."
        + f" For {untested:,} of the others, the left side never came up."
        * bool(untested)
    )
