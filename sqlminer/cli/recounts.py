"""The commands that take a stored run to rows: its own, or others."""

import sys
from typing import Annotated, Any

import typer

import sqlminer
from sqlminer.cli.app import Database, Field, command, flags, option
from sqlminer.cli.output import Format, Output, check_destination, emit, say
from sqlminer.cli.questions import SCHEMA, RunName, opening
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading, Options
from sqlminer.model.recounts import Avoidance, Comparison, Evaluation, Recommendation, Reporting, Validation
from sqlminer.model.settings import DEFAULT_SCHEMA

Source = Annotated[
    str | None,
    typer.Argument(metavar="SOURCE", help="What `mine` can read, or a table of DB. Default: the run's source."),
]


def _for_other_rows(options: type[Options], *without: str) -> list[Field]:
    """Whether orders are paired is the run's to say."""
    return [flag for flag in flags(options) if flag.name not in ("next", *without)]


@command(
    *_for_other_rows(Reporting),
    SCHEMA,
    examples=["report shop.duckdb -o report.html", "report shop.duckdb --validate october.csv -o report.html"],
)
def report(
    db: Database,
    output: Annotated[
        str, option(Heading.OUTPUT, "The HTML file to write, or - for standard output.", "FILE", "--output", "-o")
    ],
    run: RunName = None,
    **options: Any,
) -> None:
    """Write one self-contained HTML page."""
    if output == "-" and sys.stdout.isatty():
        raise UsageError("The page is not for a terminal. Give -o FILE, or redirect the output.")
    with opening(db, run, options) as opened:
        opened.report(sys.stdout.buffer if output == "-" else output, **options)
    if output != "-":
        say(f"Wrote {output}.")


@command(
    *_for_other_rows(Validation),
    SCHEMA,
    examples=[
        "validate shop.duckdb october.csv",
        "validate shop.duckdb orders --where \"day >= '2026-10-01'\" --having 'NOT held'",
    ],
)
def validate(
    db: Database,
    source: Source = None,
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Count the rules in other rows, and say how many held."""
    check_destination(format, output)
    with opening(db, run, options) as opened:
        emit(opened.validate(source, **options), format, output)


@command(
    *flags(Comparison),
    SCHEMA,
    examples=["compare sales.duckdb France Germany", "compare shop.duckdb march april --new --significant"],
)
def compare(
    db: Database,
    a: Annotated[str, typer.Argument(metavar="A", help="A segment or a run.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another one.")],
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """List the rules that differ most between two segments or runs."""
    with opening(db, run, options) as opened:
        emit(opened.compare(a, b, **options), format, output)


@command(
    *flags(Recommendation),
    SCHEMA,
    examples=[
        "recommend shop.duckdb pasta onions",
        "recommend shop.duckdb --table carts --top 3 --fill --into suggestions",
    ],
)
def recommend(
    db: Database,
    items: Annotated[list[str] | None, typer.Argument(metavar="[ITEM]...", help="The items of one basket.")] = None,
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Suggest what goes with a basket, or with each basket in a table."""
    if "into" not in options:
        with opening(db, run, options) as opened:
            emit(opened.recommend(items, **options), format, output)
        return
    if format or output:
        raise UsageError("--into writes a table in place of printing, so leave out --format and -o.")
    # A file cannot be written while it is held open to be read.
    with sqlminer.open(db, run, schema=options.pop("schema", DEFAULT_SCHEMA)) as opened:
        result = opened.recommend(items, **options)
        say("\n".join([result.summary, *(f"Note: {note}" for note in result.answer.notes)]))


@command(
    *_for_other_rows(Evaluation, "customer", "time"),
    SCHEMA,
    examples=[
        "evaluate shop.duckdb october.csv --top 3",
        "evaluate shop.duckdb october.csv --min-confidence 0.1 --fill",
    ],
)
def evaluate(
    db: Database,
    source: Source = None,
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Measure how often `recommend` finds an item that is hidden from a basket, beside best-sellers."""
    check_destination(format, output)
    with opening(db, run, options) as opened:
        emit(opened.evaluate(source, **options), format, output)


@command(*flags(Avoidance), SCHEMA, examples=["substitutes shop.duckdb --adjust bh", "substitutes shop.duckdb butter"])
def substitutes(
    db: Database,
    items: Annotated[
        list[str] | None, typer.Argument(metavar="[ITEM]...", help="Only pairs with one of these.")
    ] = None,
    run: RunName = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """List the pairs of frequent items that meet less often than chance would have it."""
    with opening(db, run, options) as opened:
        emit(opened.substitutes(items, **options), format, output)
