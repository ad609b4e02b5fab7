"""Questions about a run's rules."""

from dataclasses import replace

from attrs import evolve

from sqlminer.engines.base import Column
from sqlminer.inputs.names import find_column
from sqlminer.model.arguments import texts
from sqlminer.model.errors import EngineError, SqlminerError
from sqlminer.model.questions import (
    BASIC_MEASURES,
    COSTLY_MEASURES,
    COUNTS,
    FURTHER_MEASURES,
    Formula,
    RuleQuestion,
    RuleSelection,
)
from sqlminer.model.rule_shapes import possible_rules, rule_shape, too_many_rules
from sqlminer.model.settings import SideLengths
from sqlminer.queries import emptiness, targets
from sqlminer.queries.answer import Answer, Shortcut
from sqlminer.queries.conditions import check_where, quoting_distinct, with_source
from sqlminer.queries.stored import StoredRun


def select(run: StoredRun, question: RuleQuestion) -> RuleSelection:
    """The rules that pass a question's filters on counts and items."""
    settings, segment = run.settings, run.find_segment(question.segment)
    run.check_support(question.min_support, segment)
    run.find_patterns([*question.exclude, *(pattern for patterns in question.sides.sets for pattern in patterns)])
    targets.check_rules(run, question.sides)
    sides = question.sides.map(run.codes)
    length = max(len(sides.lhs.needs), question.max_lhs or 1) + max(len(sides.rhs.needs), question.max_rhs or 1)
    if length > 2:
        run.refuse_if_cut(length, f"A rule of {length} items")
    lengths = SideLengths(max_lhs=question.max_lhs or settings.max_lhs, max_rhs=question.max_rhs or settings.max_rhs)
    longest, rhs_limit = rule_shape(run.depth, lengths)
    selection = RuleSelection(
        confidence=settings.min_confidence if question.min_confidence is None else question.min_confidence,
        min_support=question.min_support,
        min_lift=question.min_lift,
        segment_id=segment.id if segment else None,
        sides=sides,
        excluded=run.codes(question.exclude),
        across=question.across and _hierarchy_column(run, question.across),
        lengths=lengths,
        longest=longest,
    )
    if "rules" in run.tables and selection.confidence >= settings.min_confidence and lengths.are_within(settings):
        return selection
    sides &= run.sides
    rhs_limit = min([rhs_limit, *(len(codes) or 1 for codes in sides.rhs.only)])
    return _grown(run, replace(selection, sides=sides, rhs_limit=rhs_limit), question.max_rows or settings.max_rows)


def _hierarchy_column(run: StoredRun, name: str) -> str:
    if "categories" not in run.tables:
        raise SqlminerError(f"Run {run.record.name!r} holds no categories for --across. Mine again with --hierarchy.")
    levels = [Column(level, "VARCHAR") for (level,) in run.ask("query/hierarchy_columns")]
    return find_column(levels, name, "--across")


def _grown(run: StoredRun, selection: RuleSelection, max_rows: int) -> RuleSelection:
    """Grow the rhs as deep as it must go. Where the rules could pass the limit, count them a step at a time."""
    previous = None
    for r in range(1, selection.rhs_limit + 1):
        selection = replace(selection, rhs_depth=r)
        if possible_rules(run.levels, r) > max_rows:
            [(grown,)] = run.ask("query/count_rules", selection=selection)
            if grown > max_rows:
                raise too_many_rules(max_rows, selection.rhs_limit)
            if grown == previous:
                break
            previous = grown
    return selection


def rules(run: StoredRun, question: RuleQuestion) -> Answer:
    answer = selected_rules(run, question, select(run, question))
    answer.notes += targets.notes(run, "rules")
    answer.why_empty = lambda: emptiness.of_rules(run, question, lambda other: _measures_sql(run, other))
    return answer


def _measures_sql(run: StoredRun, question: RuleQuestion) -> str:
    """A query with the basic measures of the question's rules. It is much faster if it need not name their items."""
    selection = select(run, question)
    if question.needs_more_than_counts:
        return selected_rules(run, question, selection).query
    return run.render("query/kept_measures", selection=selection, measures=("support", "confidence", "lift"))


def selected_rules(run: StoredRun, question: RuleQuestion, selection: RuleSelection, *more: str) -> Answer:
    """`more` are further columns of the selection's to show."""
    question, source = with_source(run, question)
    if question.distinct:
        question = evolve(
            question, measure=[Formula(name, quoting_distinct(run, sql)) for name, sql in question.measure]
        )
    sort, own = question.sort or "lift", [formula.name for formula in question.measure]
    asked_for = [*question.measures, *question.from_rows, *own, *[sort] * (sort != "count"), *more]
    shown = texts([*BASIC_MEASURES, *question.added, *asked_for])
    mentioned = " ".join([question.where or "", *(formula.sql for formula in question.measure)]).lower()
    needed = [
        *(name for name in shown if name not in own),
        *(name for name in FURTHER_MEASURES if name in mentioned),
        *["improvement"] * question.non_redundant,
        *["fisher_p"] * question.tests_significance,
    ]
    lowest_first = question.ascending or sort == "fisher_p"
    order = [
        f"{run.engine.dialect.identifier(sort)} {'ASC' if lowest_first else 'DESC'} NULLS LAST",
        "lift DESC" if sort == "count" else "count DESC",
        f"{run.engine.dialect.macros.length('lhs')} ASC",
        *("lhs ASC", "rhs ASC"),
    ]

    def render(selected: RuleSelection, asked: RuleQuestion = question) -> str:
        arguments = {"question": asked, "measures": texts(needed), "shown": shown, "source": source, "order": order}
        return run.render("query/rules", selection=selected, **arguments)

    if own:
        _check_formulas(run, render(selection, evolve(question, where=None)))
    query = render(selection)
    check_where(run, query, question.where, ("lhs", "rhs"), "--having" if question.added else "--where")
    answer = run.answer(query, order, "rules")
    drops_rules = question.needs_more_than_counts or question.one_per_itemset
    is_costly = question.added or set(COSTLY_MEASURES) & set(needed)
    if sort in ("count", *BASIC_MEASURES) and not (drops_rules or lowest_first) and is_costly:
        answer.shortcut = Shortcut(
            lambda rows: render(replace(selection, first=(sort, rows))),
            run.render("query/kept_ids", selection=replace(selection, recounted=None)),
        )
    return answer


def _check_formulas(run: StoredRun, query: str) -> None:
    try:
        run.engine.columns(query)
    except EngineError as error:
        known = f"{', '.join(COUNTS)} and the named measures"
        raise EngineError(f"--measure cannot be used: {error}\nIt may read {known}.", query) from error
