"""Questions about a run's rules."""

from dataclasses import replace

from sqlminer.model.arguments import texts
from sqlminer.model.errors import EngineError, SqlminerError, UsageError
from sqlminer.model.questions import BASIC_MEASURES, COSTLY_MEASURES, FURTHER_MEASURES, RuleQuestion, RuleSelection
from sqlminer.model.rule_shapes import possible_rules, rule_shape, too_many_rules
from sqlminer.model.settings import SideLengths
from sqlminer.model.source import Source
from sqlminer.queries.answer import Answer, Shortcut
from sqlminer.queries.conditions import check_where
from sqlminer.queries.stored import StoredRun


def select(run: StoredRun, question: RuleQuestion) -> RuleSelection:
    """The rules that pass a question's filters on counts and items."""
    settings, segment = run.settings, run.find_segment(question.segment)
    run.check_support(question.min_support, segment)
    lhs, rhs = run.find_items(question.lhs), run.find_items(question.rhs)
    if (length := max(len(lhs), question.max_lhs or 1) + max(len(rhs), question.max_rhs or 1)) > 2:
        run.refuse_if_cut(length, f"A rule of {length} items")
    lengths = SideLengths(max_lhs=question.max_lhs or settings.max_lhs, max_rhs=question.max_rhs or settings.max_rhs)
    longest, rhs_depth = rule_shape(run.depth, lengths)
    selection = RuleSelection(
        confidence=settings.min_confidence if question.min_confidence is None else question.min_confidence,
        min_support=question.min_support,
        min_lift=question.min_lift,
        segment_id=segment.id if segment else None,
        lhs=[item.frequent_codes for item in lhs],
        rhs=[item.frequent_codes for item in rhs],
        lengths=lengths,
        longest=longest,
    )
    if "rules" in run.tables and selection.confidence >= settings.min_confidence and lengths.are_within(settings):
        return selection
    return _grown(run, selection, rhs_depth, question.max_rows or settings.max_rows)


def _grown(run: StoredRun, selection: RuleSelection, rhs_depth: int, max_rows: int) -> RuleSelection:
    """Grow the rhs as deep as it must go. Where the rules could pass the limit, count them a step at a time."""
    previous = None
    for r in range(1, rhs_depth + 1):
        selection = replace(selection, rhs_depth=r)
        if possible_rules(run.levels, r) > max_rows:
            [(grown,)] = run.ask("query/count_rules", selection=selection)
            if grown > max_rows:
                raise too_many_rules(max_rows, rhs_depth)
            if grown == previous:
                break
            previous = grown
    return selection


def rules(run: StoredRun, question: RuleQuestion) -> Answer:
    return _rules(run, question, select(run, question))


def _rules(run: StoredRun, question: RuleQuestion, selection: RuleSelection) -> Answer:
    sort = question.sort or "lift"
    shown = [*BASIC_MEASURES, *question.measures, *["value"] * bool(question.value), *[sort] * (sort != "count")]
    needed = [
        *shown,
        *(name for name in FURTHER_MEASURES if name in (question.where or "").lower()),
        *["improvement"] * question.non_redundant,
        *["fisher_p"] * question.tests_significance,
    ]
    source = _valued_source(run, question.value) if question.value else None

    def render(selected: RuleSelection) -> str:
        arguments = {"question": question, "measures": texts(needed), "shown": texts(shown), "source": source}
        return run.render("query/rules", selection=selected, **arguments)

    query = render(selection)
    check_where(run, query, question.where)
    first = f"{sort} {'ASC' if sort == 'fisher_p' else 'DESC'} NULLS LAST"
    shortest = f"{run.engine.dialect.macros.length('lhs')} ASC"
    answer = run.answer(
        query, [first, "lift DESC" if sort == "count" else "count DESC", shortest, "lhs ASC", "rhs ASC"], "rules"
    )
    drops_rules = question.where or question.non_redundant or question.tests_significance
    if sort in ("count", *BASIC_MEASURES) and not drops_rules and set(COSTLY_MEASURES) & set(needed):
        answer.shortcut = Shortcut(
            lambda rows: render(replace(selection, first=(sort, rows))),
            run.render("query/kept_ids", selection=selection),
        )
    return answer


def top_rules(run: StoredRun, wanted: int, segment: object) -> Answer:
    """The non-redundant rules with the highest lift.

    A rule that makes another redundant has at least its lift, so only the top of the list needs checking.
    """
    question = RuleQuestion(segment=segment, non_redundant=True)
    selection, nth = select(run, question), wanted * 20
    while True:
        above = _rules(run, question, replace(selection, first=("lift", nth)))
        rows = run.engine.rows(above.sql(wanted))
        if len(rows) == wanted or run.engine.count(run.render("query/kept_ids", selection=selection)) <= nth:
            # The rules above this lift are not all that there are, so their number must not be shown as a total.
            return replace(above, query=above.sql(wanted), rows=rows)
        nth *= 20


def _valued_source(run: StoredRun, value: str) -> Source:
    source = run.unchanged_source()
    rows = run.render("query/source_rows", source=source, value=value)
    try:
        [kind] = [column.kind for column in run.engine.columns(rows) if column.name == "value"]
    except EngineError as error:
        columns = ", ".join(column.name for column in run.engine.columns(source.sql))
        raise SqlminerError(f"--value must be an expression over this run's columns: {columns}. ({error})") from error
    if kind in ("list", "boolean"):
        raise UsageError("--value must give a number.")
    return source
