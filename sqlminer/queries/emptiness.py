"""Why an answer is empty, and what would give something. The question is asked again with fewer filters.

Each `ask` gives the query that answers such a question.
"""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import ROUND_DOWN, Context
from typing import Any, TypeVar

from attrs import evolve, fields_dict

from sqlminer.model.arguments import decimal_text
from sqlminer.model.errors import LimitError
from sqlminer.model.questions import ItemsetQuestion, Question, RuleQuestion
from sqlminer.model.text import counted
from sqlminer.queries import targets
from sqlminer.queries.stored import StoredRun

_Question = TypeVar("_Question", bound=Question)
_THRESHOLDS = {"min_lift": "lift", "min_support": "support", "min_length": "length", "min_confidence": "confidence"}
_SWITCHES = ("where", "significant", "adjust", "non_redundant", "across", "exclude", "closed", "maximal", "generators")


def of_rules(run: StoredRun, question: RuleQuestion, ask: Callable[[RuleQuestion], str]) -> str:
    if not run.settings.next and (clash := targets.identified(run, question.sides).clash()):
        return clash
    question = _with_confidence(run, question)
    shortest_rhs = max(1, len((question.sides & run.settings.sides).rhs.needs))
    # The rules at any confidence are very many, and the most confident of them has the shortest rhs.
    can_shorten = not run.cut_at or (question.max_lhs or 1) + shortest_rhs <= run.cut_at

    def asked(other: RuleQuestion) -> str:
        is_lifted = other.min_confidence != question.min_confidence
        return ask(evolve(other, max_rhs=shortest_rhs) if is_lifted and can_shorten else other)

    flags = question.side_flags
    patterns = [pattern for patterns in question.sides.sets for pattern in patterns]
    what = f"rule with {flags}" if flags else "rule"
    return _filters(run, question, asked, "rule") or _support(run, patterns, what, flags)


def of_itemsets(run: StoredRun, question: ItemsetQuestion, ask: Callable[[ItemsetQuestion], str]) -> str:
    return _filters(run, question, ask, "itemset") or _support(run, question.contains, "such itemset", "")


def of_suggestions(
    run: StoredRun, question: RuleQuestion, ask: Callable[[RuleQuestion], str], basket: Sequence[str]
) -> str:
    if cause := _filters(run, _with_confidence(run, question), ask, "suggestion"):
        return cause
    known = list(run.identify(basket))
    flags = " ".join(f"--lhs-any {shlex.quote(name)}" for name in known)
    return _support(run, known if len(known) == 1 else [], "rule that leads from these items to another", flags)


def _with_confidence(run: StoredRun, question: RuleQuestion) -> RuleQuestion:
    given = question.min_confidence
    return evolve(question, min_confidence=run.settings.min_confidence if given is None else given)


def _filters(run: StoredRun, question: _Question, ask: Callable[[_Question], str], noun: str) -> str | None:
    """Blames one of the question's filters, or else several, if there are rows without."""
    for lifted in _suspects([name for name in (*_SWITCHES, *_THRESHOLDS) if getattr(question, name, None)]):
        measures = [_THRESHOLDS[name] for name in lifted if name in _THRESHOLDS]
        if best := _best(run, ask, _without(question, lifted), [*measures, "support"][0]):
            failed = [
                name for name in lifted if name in _SWITCHES or best[_THRESHOLDS[name]] < float(getattr(question, name))
            ]
            causes = " and ".join(_as_given(question, name) for name in failed)
            fixes = " and ".join(
                f"without {_flag(name)}"
                if name in _SWITCHES
                else f"at {_flag(name)} {_rounded_down(best[_THRESHOLDS[name]])}"
                for name in failed
            )
            return f"No {noun} passes {causes}. {'The best' if measures else 'Some'} would appear {fixes}."
    return None


def _suspects(given: list[str]) -> Iterator[list[str]]:
    """Each alone, the confidence last since it has a default; then the two flags of one test; then all."""
    yield from ([name] for name in given)
    if {"significant", "adjust"} < set(given):
        yield ["significant", "adjust"]
    if len(given) > 1:
        yield given


def _without(question: _Question, names: Sequence[str]) -> _Question:
    fields = fields_dict(type(question))
    changes: dict[str, Any] = {name: 0 if name == "min_confidence" else fields[name].default for name in names}
    if "one_per_itemset" in fields:
        changes["one_per_itemset"] = False
    return evolve(question, **changes)


def _best(run: StoredRun, ask: Callable[[_Question], str], question: _Question, by: str) -> Mapping[str, Any] | None:
    with suppress(LimitError):
        query = run.render("query/ordered", query=ask(question), order=[f"{by} DESC"], limit=1)
        for row in run.engine.rows(query):
            return dict(zip((column.name for column in run.engine.columns(query)), row, strict=True))
    return None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _as_given(question: Question, name: str) -> str:
    if name in _SWITCHES:
        return _flag(name)
    return f"{_flag(name)} {decimal_text(getattr(question, name)).removesuffix('.0')}"


def _rounded_down(value: float) -> str:
    return f"{Context(prec=3, rounding=ROUND_DOWN).create_decimal(repr(value)).normalize():f}"


def _support(run: StoredRun, patterns: Sequence[str], what: str, side_flags: str) -> str:
    """No filter of the question is to blame, so the run lacks the itemsets."""
    for pattern, items in run.find_patterns(patterns).items():
        if run.excluded.issuperset(item.identity for item in items):
            return f"The run was mined with an --exclude that left out {pattern!r}. Mine again without it."
    if run.cut_at == 1:
        return "The run stopped at --max-length 1. Mine again with a higher one."
    least = min((segment.min_count for segment in run.segments if segment.min_count), default=None)
    if least is None:
        return "Every segment was too small to mine. Mine again with --min-count, which sets the floor."
    fixes = ["with a lower --min-count or --min-support"] * (least > 1 or run.segmented)
    fixes += ["with a higher --max-length"] * bool(run.cut_at)
    if run.targeted:
        what, fixes = f"{what} for {run.settings.side_flags}", [*fixes, "without that target"]
    elif side_flags and least > 1:
        fixes.append(f"with {side_flags} and no threshold, so that one is chosen for it")
    if not fixes:
        return f"No transaction gives any {what}, so no threshold would help."
    return (
        f"No {what} is in {counted(least, run.settings.transaction)} or more, the run's minimum count. "
        f"Mine again {', or '.join(fixes)}."
    )
