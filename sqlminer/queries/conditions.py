"""Checks the SQL that a question brings: its --where, --measure, --value and --distinct."""

import re
import shlex
from typing import TypeVar

from attrs import evolve

from sqlminer.engines.comparisons import WholeMatch, comparisons
from sqlminer.inputs.names import find_column
from sqlminer.model.errors import EngineError, SqlminerError, UsageError
from sqlminer.model.questions import Question
from sqlminer.model.source import Source
from sqlminer.queries.stored import StoredRun

_Question = TypeVar("_Question", bound=Question)
_CODES = {"lhs": "lhs_codes", "rhs": "rhs_codes", "items": "item_codes"}
_FLAGS = {"lhs": "--lhs", "rhs": "--rhs", "items": "--contains"}
# Quoted text is matched first, and left alone. SQL's own DISTINCT is never beside an operator.
_DISTINCT = re.compile(
    r"""('[^']*'|"[^"]*"|`[^`]*`)|(?:(?<=[-+*/<>=])\s*distinct\b|\bdistinct(?=\s*(?:[-+/<>=!]|\*\s*[\d(]|between\b|in\b)))""",
    re.IGNORECASE,
)


def quoting_distinct(run: StoredRun, sql: str) -> str:
    """The column `distinct` is named by a keyword, which users should not have to quote."""
    return _DISTINCT.sub(lambda match: match[1] or f" {run.engine.dialect.identifier('distinct')}", sql)


def with_source(run: StoredRun, question: _Question) -> tuple[_Question, Source | None]:
    """The question with its column's real name, and the rows that its --value and --distinct read."""
    if question.where and not question.distinct and quoting_distinct(run, question.where) != question.where:
        raise UsageError("A condition on distinct needs --distinct, such as --distinct CustomerID.")
    if not question.from_rows:
        return question, None
    run.refuse_if_next(f"--{question.from_rows[0]}")
    source = run.unchanged_source()
    columns = run.engine.columns(source.sql)
    if question.distinct:
        where = question.where and quoting_distinct(run, question.where)
        question = evolve(question, distinct=find_column(columns, question.distinct, "--distinct"), where=where)
    if question.value:
        rows = run.render("query/source_rows", source=source, value=question.value)
        try:
            [kind] = [column.kind for column in run.engine.columns(rows) if column.name == "value"]
        except EngineError as error:
            names = ", ".join(column.name for column in columns)
            raise SqlminerError(f"--value must be an expression over this run's columns: {names}. ({error})") from error
        if kind in ("list", "boolean"):
            raise UsageError("--value must give a number.")
    return question, source


def check_where(run: StoredRun, query: str, where: str | None, sides: tuple[str, ...], flag: str = "--where") -> None:
    """Refuse a condition that is not valid, that takes one of the `sides` for a single item, or that looks for a
    code among labels and so would find nothing."""
    if not where:
        return
    found = comparisons(where)
    for match in filter(None, (comparison.whole for comparison in found)):
        if match.column in sides and not match.constants[0].startswith(run.engine.dialect.array_text_start):
            raise UsageError(f"{match.column} is a set of items, and not one item. {_advice(run, match)}")
    try:
        run.engine.columns(query)
    except EngineError as error:
        flags = " or ".join(_FLAGS[side] for side in sides)
        raise EngineError(f"{flag} cannot be used: {error}\nTo choose by an item, give {flags}.", query) from error
    for comparison in found if run.labelled else ():
        for side in _CODES.keys() & comparison.columns:
            for item in run.find_items(run.identify(comparison.texts)):
                if item.identity in comparison.texts and item.identity != item.shown:
                    raise UsageError(
                        f"{item.identity!r} is a code, and {side} holds labels. "
                        f"In --where, look for it in {_CODES[side]}."
                    )


def _advice(run: StoredRun, match: WholeMatch) -> str:
    """The flags that do what was meant, and the same as a condition."""
    names = [text.strip("{}[]") for text in match.constants]
    flag = (
        "--exclude" if match.negated else _FLAGS[match.column] + "-any" * (len(names) > 1 and match.column != "items")
    )
    flags = " ".join(f"{flag} {shlex.quote(re.sub('^%|%$', '*', name))}" for name in names)
    dialect = run.engine.dialect
    has = dialect.macros.has(match.column, dialect.literal(names[0].strip("%")))
    if match.negated:
        return f"To leave an item out altogether, give {flags}. Within --where, write NOT ({has})."
    return f"For that part of the condition, give {flags}. Within --where, write {has}."
