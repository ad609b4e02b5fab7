"""What to suggest for one basket or for each of many, and how often that is right."""

from collections.abc import Sequence

from attrs import evolve

from sqlminer.engines.workspace import OneQuery, Workspace
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.questions import RuleQuestion
from sqlminer.model.recounts import Suggesting
from sqlminer.model.source import Source
from sqlminer.model.text import counted, percent
from sqlminer.queries import emptiness, other_rows, targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.baskets import ascending, tid_columns
from sqlminer.queries.counting import counter
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun
from sqlminer.store.suggestions import write_table

_TOP_PER_BASKET = 5
_COLUMNS = ("segment", "rank", "item", "lhs", "count", "support", "confidence", "lift", "code", "lhs_codes", "reason")


def for_basket(run: StoredRun, names: Sequence[str], options: Suggesting) -> Answer:
    known = run.identify(names)
    unknown = [run.no_such_item(name) for name in names if name not in known]
    if not (known or options.fill):
        raise SqlminerError(unknown[0])
    rows = other_rows.one_basket(run, [known.get(name, name) for name in names])
    answer = _suggest(rows, _with_top(options) if options.fill else options, [], names)
    answer.notes += [f"{sentence} The suggestions are for the rest of the basket." for sentence in unknown]
    return answer


def for_each(rows: OtherRows, options: Suggesting, is_strict: bool) -> Answer:
    """If it `is_strict`, baskets that seem to be misread are an error."""
    answer = _suggest(rows, _with_top(options), tid_columns(rows.source, _COLUMNS), ())
    if fault := rows.fault():
        if is_strict:
            raise SqlminerError(fault)
        answer.why_empty = None
        answer.notes.append(fault)
    return answer


def write(run: StoredRun, answer: Answer, limit: int | None, table: str) -> str:
    """Store the suggestions in the run's database, and say so."""
    if answer.engine is not run.engine:
        raise UsageError("For --into, the baskets must be in the run's warehouse. Load them into a table there.")
    engine = run.engine.for_writing()
    with engine.session():
        return f"Wrote {counted(write_table(engine, table, answer.sql(limit)), 'suggestion')} to the table {table}."


def _with_top(options: Suggesting) -> Suggesting:
    return evolve(options, top=options.top or _TOP_PER_BASKET)


def _suggest(rows: OtherRows, options: Suggesting, tid_names: list[str], names: Sequence[str]) -> Answer:
    """`names` are those of a single basket, as they were typed."""
    run = rows.run

    def ask(question: RuleQuestion) -> str:
        work = OneQuery(run.engine)
        offers = _offers(work, rows, rows.steady(work), question, options)
        arguments = {"offers": offers, "tid_names": tid_names, "top": options.top, "fill": options.fill}
        return work.whole(work.render("suggest/recommend", run=run.layout, **arguments))

    order = [*ascending(run, tid_names), "rank ASC"]
    answer = run.answer(ask(options.question), order, "suggestions", rows.files)
    answer.spool = rows.spool
    answer.notes += targets.notes(run, "suggestions")
    if not options.fill:
        answer.why_empty = lambda: emptiness.of_suggestions(run, options.question, ask, names)
    return answer


def _offers(work: Workspace, rows: OtherRows, source: Source, question: RuleQuestion, options: Suggesting) -> str:
    """Makes the tables that sql/suggest/offers.sql reads, and gives its query."""
    run, selection = rows.run, select(rows.run, question)
    excluded = {item.identity for items in run.find_patterns(question.exclude).values() for item in items}
    work.create("members", rows.candidates(source, run.find_segment(question.segment)))
    work.build("baskets", "suggest/baskets", run=run.layout, source=source, segment_id=selection.segment_id)
    work.build("contents", "suggest/contents", source=source)
    work.build("ranked", "suggest/ranked", run=run.layout, selection=selection, sort=options.sort)
    popular = run.render("suggest/popular", items=run.numbered_items, excluded=sorted(excluded | run.excluded))
    work.create("popular", popular)
    fill = options.fill and options.top
    return work.render("suggest/offers", run=run.layout, longest=selection.longest_lhs, fill=fill)


def evaluate(rows: OtherRows, options: Suggesting) -> Answer:
    """Hides each item of each basket in turn, and counts how often it is suggested for the rest."""
    run, options = rows.run, _with_top(options)
    rows.require(run.find_segment(options.segment))
    shape = {"run": run.layout, "has_categories": run.source.has_categories, "top": options.top}
    with counter(run) as counting:
        work = counting.work
        work.create("offers", _offers(work, rows, rows.steady(work), options.question, options))
        for table in ("cases", "best", "changes"):
            work.build(table, f"suggest/{table}", **shape)
        [(cases, hits, answered, popular_hits)] = work.ask("suggest/scores", top=options.top)
    if not cases:
        among = " in the run's segments" * run.segmented
        raise SqlminerError(f"No basket of the source{among} has two items. Check that --tid names the orders.")
    query = run.render("suggest/rates", cases=cases, hits=hits, answered=answered, popular_hits=popular_hits)
    answer = Answer(run.engine, query, [], "rows", lambda: run.source_files("") | rows.files)
    answer.summary = (
        f"Of {counted(cases, 'hidden item')}, {percent(hits / cases)} were among the top {options.top} suggestions, "
        f"and {percent(popular_hits / cases)} among the top {options.top} best-sellers. "
        f"{percent(answered / cases).capitalize()} got any suggestion."
    )
    answer.notes += [*rows.found.notes, *targets.notes(run, "suggestions")]
    return answer
