"""The commands that ask a stored run something. None writes to the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

import sqlminer
from sqlminer.cli.app import Database, command, flags, option
from sqlminer.cli.output import Format, Output, check_destination, emit, emit_text, say
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading
from sqlminer.model.questions import ItemsetQuestion, Question, RuleQuestion
from sqlminer.model.requests import NewRun
from sqlminer.model.settings import DEFAULT_SCHEMA
from sqlminer.model.text import printable

Items = Annotated[list[str], typer.Argument(metavar="ITEM...", help="Items, by name or by code.")]
RunName = Annotated[str | None, option(Heading.RUN, "The run to read. Default: the latest.", "NAME")]
[SCHEMA], [SEGMENT], [LIMIT] = flags(NewRun, "schema"), flags(Question, "segment"), flags(Question, "limit")


@contextmanager
def opening(db: str, run: str | None, options: dict[str, Any]) -> Iterator["sqlminer.Run"]:
    """The run that a command names. What is left in `options` is the question."""
    from sqlminer.api import held_open

    with held_open(db, run, options.pop("schema", DEFAULT_SCHEMA), say) as opened, opened.stored.reading():
        yield opened
    opened.close()


@command(
    *flags(RuleQuestion),
    SCHEMA,
    examples=[
        "rules shop.duckdb --rhs butter --min-confidence 0.3 --non-redundant",
        "rules shop.duckdb --lhs '*wine' --exclude postage --one-per-itemset",
        "rules shop.duckdb --significant --adjust bh --measures all -o rules.csv",
        "rules shop.duckdb --value 'quantity * price' --sort value",
    ],
)
def rules(db: Database, run: RunName = None, format: Format = None, output: Output = None, **options: Any) -> None:
    """List rules, at any confidence, without mining again."""
    with opening(db, run, options) as opened:
        emit(opened.rules(**options), format, output)


@command(
    *flags(ItemsetQuestion),
    SCHEMA,
    examples=["itemsets shop.duckdb --closed --min-length 2", "itemsets shop.duckdb --contains butter"],
)
def itemsets(db: Database, run: RunName = None, format: Format = None, output: Output = None, **options: Any) -> None:
    """List frequent itemsets."""
    with opening(db, run, options) as opened:
        emit(opened.itemsets(**options), format, output)


@command(SCHEMA, LIMIT, examples=["levels shop.duckdb", "levels shop.duckdb 3 --pruned"])
def levels(
    db: Database,
    k: Annotated[int | None, typer.Argument(metavar="[K]", help="List this level's itemsets.")] = None,
    candidates: Annotated[
        bool, option(Heading.FIND, "List all that the join step gave at level K.", None, "--candidates")
    ] = False,
    pruned: Annotated[
        bool, option(Heading.FIND, "List the candidates that were pruned at level K.", None, "--pruned")
    ] = False,
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Show each level's figures, or the rows of one level."""
    if k is None and (candidates or pruned):
        raise UsageError("--candidates and --pruned need a level, as in: sqlminer levels DB 3 --pruned")
    with opening(db, run, options) as opened:
        rows = (
            opened.levels(**options) if k is None else opened.level(k, candidates=candidates, pruned=pruned, **options)
        )
        emit(rows, format, output)


@command(SCHEMA, examples=["sql shop.duckdb --level 3", "sql shop.duckdb --level 3 --explore"])
def sql(
    db: Database,
    level: Annotated[int | None, option(Heading.FIND, "Only this level.", "K")] = None,
    explore: Annotated[
        bool, option(Heading.FIND, "Give read-only queries that run when pasted.", None, "--explore")
    ] = False,
    run: RunName = None,
    **options: Any,
) -> None:
    """Print the SQL that a run executed."""
    with opening(db, run, options) as opened:
        emit_text(opened.sql(level=level, explore=explore))


@command(SEGMENT, SCHEMA, LIMIT, examples=["why shop.duckdb butter bread"])
def why(
    db: Database, items: Items, run: RunName = None, format: Format = None, output: Output = None, **options: Any
) -> None:
    """Say why an itemset is or is not in the result."""
    with opening(db, run, options) as opened:
        answers = opened.why(items, **options)
        if output or check_destination(format, output) != "table":
            emit(answers, format, output)
        else:
            segmented = "segment" in answers.columns
            lines = (f"{row.segment}: {row.explanation}" if segmented else row.explanation for row in answers)
            emit_text("\n".join(map(printable, lines)))


@command(SEGMENT, SCHEMA, LIMIT, examples=["baskets shop.duckdb butter bread"])
def baskets(
    db: Database, items: Items, run: RunName = None, format: Format = None, output: Output = None, **options: Any
) -> None:
    """List the transactions that hold the items."""
    with opening(db, run, options) as opened:
        emit(opened.baskets(items, **options), format, output)
