"""Why an answer is empty, and what would give something. The question is asked again with fewer filters."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import ROUND_DOWN, Context
from typing import Any, TypeVar

from attrs import evolve, fields_dict

from sqlminer.model.arguments import decimal_text
from sqlminer.model.errors import LimitError
from sqlminer.model.questions import ItemsetQuestion, Question, RuleQuestion
from sqlminer.model.sides import SidePatterns
from sqlminer.model.text import counted
from sqlminer.queries.answer import Answer
from sqlminer.queries.stored import StoredRun

_Question = TypeVar("_Question", bound=Question)
_THRESHOLDS = {"min_confidence": "confidence", "min_lift": "lift", "min_support": "support", "min_length": "length"}
_SWITCHES = ("where", "significant", "non_redundant", "across", "exclude", "closed", "maximal", "generators")


def of_rules(run: StoredRun, question: RuleQuestion, ask: Callable[[RuleQuestion], Answer]) -> str:
    if question.min_confidence is None:
        question = evolve(question, min_confidence=run.settings.min_confidence)
    needed = (question.sides & run.settings.sides).rhs.needs

    def asked(other: RuleQuestion) -> Answer:
        # The rules at any confidence are very many, and the most confident of them has the shortest rhs.
        is_cut = run.cut_at and len(needed) >= run.cut_at
        lifted = other.min_confidence != question.min_confidence and not is_cut
        return ask(evolve(other, max_rhs=max(1, len(needed))) if lifted else other)

    flags = question.only(SidePatterns).side_flags
    patterns = [pattern for patterns in question.sides.sets for pattern in patterns]
    return _filter(run, question, asked, "rule") or _support(
        run, patterns, f"rule with {flags}" if flags else "rule", flags
    )


def of_itemsets(run: StoredRun, question: ItemsetQuestion, ask: Callable[[ItemsetQuestion], Answer]) -> str:
    return _filter(run, question, ask, "itemset") or _support(run, question.contains, "such itemset", "")


def of_suggestions(
    run: StoredRun, question: RuleQuestion, ask: Callable[[RuleQuestion], Answer], basket: Sequence[str]
) -> str:
    if question.min_confidence is None:
        question = evolve(question, min_confidence=run.settings.min_confidence)
    flags = f"--lhs {shlex.quote(basket[0])}" if len(basket) == 1 else ""
    known = [name for name in basket if name in run.identify(basket)]
    return _filter(run, question, ask, "suggestion") or _support(run, known, "rule for these items", flags)


def _filter(run: StoredRun, question: _Question, ask: Callable[[_Question], Answer], noun: str) -> str | None:
    """Blames one of the question's filters, or else all of them, if there are rows without."""
    given = [name for name in (*_THRESHOLDS, *_SWITCHES) if _is_given(question, name)]
    for lifted in _suspects(given):
        thresholds = [name for name in lifted if name in _THRESHOLDS]
        sort = _THRESHOLDS[thresholds[0]] if thresholds else "count" if noun != "suggestion" else "confidence"
        best = _best(run, ask, _without(question, lifted, sort), sort)
        if best is None:
            continue
        causes = " and ".join(_flag(question, name) for name in lifted)
        fixes = [
            f"at --{name.replace('_', '-')} {_rounded_down(best[_THRESHOLDS[name]])}"
            if name in _THRESHOLDS
            else f"without --{name.replace('_', '-')}"
            for name in lifted
        ]
        return f"No {noun} passes {causes}. {'The best' if thresholds else 'Some'} would appear {' and '.join(fixes)}."
    return None


def _suspects(given: list[str]) -> Iterator[list[str]]:
    """A filter that was typed is blamed before the confidence, which has a default."""
    yield from ([name] for name in sorted(given, key=lambda name: name == "min_confidence"))
    if len(given) > 1:
        yield given


def _is_given(question: Question, name: str) -> bool:
    return bool(getattr(question, name, None) or (name == "significant" and getattr(question, "adjust", None)))


def _without(question: _Question, names: Sequence[str], sort: str) -> _Question:
    fields = fields_dict(type(question))
    changes: dict[str, Any] = {name: 0 if name == "min_confidence" else fields[name].default for name in names}
    if "significant" in names:
        changes["adjust"] = None
    if "one_per_itemset" in fields:
        changes["one_per_itemset"] = False
    changes.update(sort=sort, ascending=False)
    return evolve(question, **changes)


def _best(
    run: StoredRun, ask: Callable[[_Question], Answer], question: _Question, sort: str
) -> Mapping[str, Any] | None:
    with suppress(LimitError):
        answer = ask(question)
        query = run.render("query/ordered", query=answer.query, order=[f"{sort} DESC"], limit=1)
        for row in run.engine.rows(query):
            return dict(zip((column.name for column in run.engine.columns(query)), row, strict=True))
    return None


def _flag(question: Question, name: str) -> str:
    flag, value = f"--{name.replace('_', '-')}", getattr(question, name)
    if name not in _THRESHOLDS:
        return flag
    return f"{flag} {value if name == 'min_length' else decimal_text(value).removesuffix('.0')}"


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
    if least == 1 and not (run.segmented or run.cut_at):
        return f"No transaction gives any {what}, so no threshold would help."
    target = f", or with {side_flags} and no threshold, so that one is chosen for it" if side_flags else ""
    return (
        f"No {what} is in {counted(least, 'transaction')} or more, the run's minimum count. "
        f"Mine again with a lower --min-count or --min-support{target}."
    )
