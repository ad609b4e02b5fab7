"""The typer application, and the options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

import sqlminer

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  sqlminer {line}" for line in lines)


def keywords(context: typer.Context, *leave_out: str) -> dict[str, Any]:
    """The options that were given, as the library's keyword arguments."""
    shared = ("format", "output", "quiet", *leave_out)
    return {name: value for name, value in context.params.items() if name not in shared and value not in (None, (), [])}


def _version(asked: bool) -> None:
    if asked:
        print(f"sqlminer {sqlminer.__version__}")
        raise typer.Exit


@app.callback(
    epilog=examples(
        "mine orders.csv --min-support 1%",
        "rules orders.duckdb --rhs butter --non-redundant",
        "report orders.duckdb -o report.html",
    )
)
def overview(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """Frequent itemsets and association rules, mined in SQL inside your database."""


Database = Annotated[str, typer.Argument(metavar="DB", help="A DuckDB file, postgresql://… or sc://…")]
RunName = Annotated[str | None, option("The run to read. Default: the latest.", "NAME")]
Schema = Annotated[str, option("The schema that holds the runs.", "NAME")]
Format = Annotated[str | None, option("table, csv, json, jsonl or parquet; for rules also graphml or pmml.", "NAME")]
Output = Annotated[Path | None, option("Write to this file, in the format of its ending.", "FILE", "--output", "-o")]
Limit = Annotated[int | None, option("At most this many rows. Default: 20 in a table, otherwise all.", "N")]
Segment = Annotated[str | None, option("Only this value of the run's --by column.", "VALUE")]
Table = Annotated[str | None, option("The table or view to read.", "NAME")]
Query = Annotated[str | None, option("A SELECT to read instead of a table.", "SQL")]
Tid = Annotated[list[str] | None, option("The column that identifies a transaction. Repeat it for several.", "COL")]
Item = Annotated[str | None, option("The column that holds the item.", "COL")]
Layout = Annotated[str | None, option("long, baskets, list, onehot or table. Default: inferred.", "NAME")]
Header = Annotated[bool | None, flag("--header/--no-header", "Whether the first row names the columns.")]
Delimiter = Annotated[str | None, option("The character between cells, or between a list's items.", "C")]
Sheet = Annotated[str | None, option("The sheet of a workbook.", "NAME")]
Encoding = Annotated[str | None, option("The encoding of a text file. Default: UTF-8.", "NAME")]
MinSupport = Annotated[str | None, option("The least share of transactions: 0.01 or 1%.", "SHARE")]
MaxLhs = Annotated[int | None, option("At most this many items on the left of a rule.", "K")]
MaxRhs = Annotated[int | None, option("At most this many items on the right of a rule.", "K")]
MaxRows = Annotated[int | None, option("The size limit on candidates, itemsets and rules. Default: 20000000.", "N")]
