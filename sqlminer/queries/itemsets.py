"""Questions about a run's itemsets and levels."""

from attrs import evolve

from sqlminer.model.errors import UsageError
from sqlminer.model.questions import ItemsetQuestion
from sqlminer.queries import emptiness, targets
from sqlminer.queries.answer import Answer, Shortcut
from sqlminer.queries.conditions import check_where, with_source
from sqlminer.queries.stored import StoredRun


def itemsets(run: StoredRun, question: ItemsetQuestion) -> Answer:
    run.refuse_if_next("itemsets")
    only = run.find_segment(question.segment)
    run.check_support(question.min_support, only)
    if question.closed or question.maximal:
        run.refuse_if_cut(
            question.max_length and question.max_length + 1, "--closed" if question.closed else "--maximal"
        )
    if length := question.max_length or question.min_length:
        run.refuse_if_cut(length, f"Length {length}")
    sets, excluded = [run.codes([pattern]) for pattern in question.contains], run.codes(question.exclude)
    targets.check_itemsets(run, question.contains, needs_supersets=question.closed or question.maximal)
    checked, source = with_source(run, question)

    def render(asked: ItemsetQuestion, first: int | None = None) -> str:
        filters = {"sets": sets, "excluded": excluded, "segment_id": only and only.id, "first": first}
        return run.render("query/itemsets", question=asked, source=source, **filters)

    query = render(checked)
    check_where(run, query, checked.where, ("items",))
    answer = run.answer(query, _order(run, question), "itemsets")
    if source and question.sort == "count" and not (question.where or question.ascending or question.min_support):
        every_row = render(evolve(checked, value=None, distinct=None))
        answer.shortcut = Shortcut(lambda rows: render(checked, rows), every_row)
    answer.notes += targets.notes(run, "itemsets")
    answer.why_empty = lambda: emptiness.of_itemsets(run, question, lambda other: itemsets(run, other).query)
    return answer


def _order(run: StoredRun, question: ItemsetQuestion) -> list[str]:
    if question.sort == "items":
        return ["items ASC"]
    first = f"{run.engine.dialect.identifier(question.sort)} {'ASC' if question.ascending else 'DESC'}"
    return [first, "length ASC" if question.sort in ("count", "support") else "count DESC", "items ASC"]


def levels(run: StoredRun) -> Answer:
    query = run.render("query/all", table=run.tables["levels"])
    return Answer(run.engine, query, ["level ASC"], "levels", lambda: run.source_files(query))


def level(run: StoredRun, k: int, candidates: bool, pruned: bool) -> Answer:
    if k < 1:
        raise UsageError("Levels count from 1.")
    run.refuse_if_cut(k, f"Level {k}")
    items = [f"item_{j} ASC" for j in range(1, k + 1)]
    if candidates or pruned:
        query = run.engine.render("query/candidates", run=run.in_levels, k=k, prune=True)
        if pruned:
            query = run.render("query/ordered", query=query, condition="pruned", order=None, limit=None)
        answer = run.answer(query, items, "candidates")
    else:
        answer = run.answer(
            run.engine.render("query/level", run=run.in_levels, k=k), ["count DESC", *items], "itemsets"
        )
    answer.notes += targets.notes(run, answer.noun)
    return answer
