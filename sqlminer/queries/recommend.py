"""What to suggest for one basket or for each of many, and how often that is right."""

from collections.abc import Sequence

from attrs import evolve

from sqlminer.engines.duckdb import DuckDBEngine
from sqlminer.engines.workspace import OneQuery, Workspace
from sqlminer.model.errors import SqlminerError, UsageError
from sqlminer.model.questions import RuleQuestion
from sqlminer.model.recounts import Recommendation, Suggesting
from sqlminer.model.source import Source
from sqlminer.model.source_files import SourceFiles
from sqlminer.model.text import counted, percent
from sqlminer.queries import emptiness, targets
from sqlminer.queries.answer import Answer
from sqlminer.queries.baskets import ascending, tid_columns
from sqlminer.queries.counting import counter
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.rules import select
from sqlminer.queries.stored import StoredRun
from sqlminer.store.permissions import restrict_readers
from sqlminer.store.suggestions import write_table

_TOP_PER_BASKET = 5
_COLUMNS = ("segment", "rank", "item", "lhs", "count", "support", "confidence", "lift", "code", "lhs_codes", "reason")


def recommend(rows: OtherRows, request: Recommendation, basket: Sequence[str]) -> Answer:
    """If the rows are a single basket, `basket` has its items as they were typed."""
    run, tid_names = rows.run, [] if basket else tid_columns(rows.source, _COLUMNS)
    options = request if basket and not request.fill else evolve(request, top=request.top or _TOP_PER_BASKET)
    notes, fault = _basket_notes(run, basket) if basket else (rows.notes, rows.fault(run.find_segment(request.segment)))
    if fault and (request.into is not None or (basket and not request.fill)):
        raise SqlminerError(fault)

    def ask(question: RuleQuestion) -> str:
        work = OneQuery(run.engine)
        offers = _offers(work, rows, rows.steady(work), question, options)
        work.build("best", "suggest/best", offers=offers)
        # A table keeps its columns, whether or not it is filled.
        shown = {"tid_names": tid_names, "fill": request.fill or request.into is not None}
        return work.whole(work.render("suggest/recommend", run=run.layout, top=options.top, **shown))

    answer = run.answer(ask(options.question), [*ascending(run, tid_names), "rank ASC"], "suggestions", rows.files)
    answer.spool, answer.notes = rows.spool, [*targets.notes(run, "suggestions"), *([fault] if fault else notes)]
    if not (fault or request.fill):
        answer.why_empty = lambda: emptiness.of_suggestions(run, options.question, ask, basket)
    return answer


def _basket_notes(run: StoredRun, names: Sequence[str]) -> tuple[list[str], str | None]:
    """A note for each unknown item; and if all are unknown, the fault."""
    known = run.identify(names)
    unknown = [run.no_such_item(name) for name in names if name not in known]
    return [f"{each} The suggestions are for the rest of the basket." for each in unknown], None if known else unknown[
        0
    ]


def write(run: StoredRun, answer: Answer, limit: int | None, table: str, files: SourceFiles) -> str:
    """Store the suggestions in the run's database, and say so. They show what is in the baskets of those `files`."""
    if answer.engine is not run.engine:
        raise UsageError("For --into, the baskets must be in the run's warehouse. Load them into a table there.")
    engine = run.engine.for_writing()
    with engine.session():
        if isinstance(engine, DuckDBEngine):
            answer.notes += restrict_readers(engine, files.paths, unknown_readers=False)
        written, made_again = write_table(engine, table, answer.sql(limit))
    if made_again:
        answer.notes.append(f"The columns of {table} changed, so it was made again, without its indexes and grants.")
    return f"Wrote {counted(written, 'suggestion')} to the table {table}."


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
    run, options = rows.run, evolve(options, top=options.top or _TOP_PER_BASKET)
    rows.require(run.find_segment(options.segment))
    shape = {"run": run.layout, "has_categories": run.source.has_categories, "top": options.top}
    with counter(run) as counting:
        work = counting.work
        offers = work.create("offers", _offers(work, rows, rows.steady(work), options.question, options))
        work.build("best", "suggest/best", offers=work.render("query/all", table=offers))
        for table in ("cases", "changes"):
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
    answer.notes += [*rows.notes, *targets.notes(run, "suggestions")]
    return answer
