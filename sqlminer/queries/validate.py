"""How a run's rules hold in other rows."""

from dataclasses import replace

from attrs import evolve

from sqlminer.model.arguments import decimal_text
from sqlminer.model.questions import NEW_MEASURES, RuleQuestion, RuleSelection
from sqlminer.model.text import counted, percent
from sqlminer.queries import rules, targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.counting import counter
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.stored import StoredRun

_BRIEF = ("confidence", "new_confidence", "held", "new_lift", "new_count", "lift", "count")


def recount(rows: OtherRows, question: RuleQuestion) -> tuple[RuleSelection, list[str]]:
    """The question's rules with their counts in the rows, and notes on how those were read and counted."""
    run = rows.run
    selection, only = rules.select(run, question), run.find_segment(question.segment)
    rows.require(only)
    with counter(run) as counting:
        wanted = run.render("query/rule_parts", selection=selection)
        counting.give("recount/given", wanted=wanted, depth=selection.longest)
        counts = counting.keep(counting.in_other_rows(rows, selection.longest, only))
    return replace(selection, recounted=counts), [*rows.notes, *counting.notes]


def validate(rows: OtherRows, question: RuleQuestion) -> Answer:
    run = rows.run
    recounted, notes = recount(rows, question)
    answer = rules.selected_rules(run, question, recounted)
    files = answer.source_files
    answer.source_files = lambda: files() | rows.files
    asked_for = [*filter(None, [question.sort]), *question.measures, *question.from_rows, *dict(question.measure)]
    answer.brief = ["lhs", "rhs", *asked_for, *_BRIEF]
    answer.summary = _summary(run, evolve(question, where=None), recounted)
    answer.notes += [*notes, *targets.notes(run, "rules")]
    answer.notes += [f"The column {name} is of the run's own rows, and not of the new." for name in question.from_rows]
    answer.why_empty = lambda: _why_empty(run, question, replace(recounted, recounted=None))
    return answer


def _why_empty(run: StoredRun, question: RuleQuestion, selection: RuleSelection) -> str:
    if question.where and run.engine.count(run.render("query/kept_ids", selection=selection)):
        return "No rule passes --having."
    why = rules.rules(run, evolve(question, where=None, sort=None, measure=()).only(RuleQuestion)).why_empty
    return why() if why else ""


def _summary(run: StoredRun, question: RuleQuestion, selection: RuleSelection) -> str:
    if question.needs_more_than_counts or question.one_per_itemset:
        query = rules.selected_rules(run, question, selection).query
    else:
        query = run.render("query/kept_measures", selection=selection, measures=NEW_MEASURES)
    [(tested, held, no_lhs, no_rows, n)] = run.ask("query/held", rules=query, recounted=selection.recounted)
    confidence, transactions = decimal_text(selection.confidence), counted(n or 0, f"new {run.settings.transaction}")
    sentences = {
        f"{held:,} of {counted(tested, 'rule')} ({percent(held / max(tested, 1))}) held in the {transactions}, "
        f"at a confidence of {confidence}.": tested,
        f"For {no_lhs:,} of the others, the left side never came up.": no_lhs,
        f"The source has no rows in the segments of {counted(no_rows, 'further rule')}.": no_rows,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
