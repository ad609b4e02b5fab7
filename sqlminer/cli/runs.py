"""The commands that keep house: runs and drop."""

from typing import Annotated

import typer

import sqlminer
from sqlminer.cli.app import Database, Format, Limit, Output, Schema, app, examples
from sqlminer.cli.output import emit, say
from sqlminer.settings import DEFAULT_SCHEMA


@app.command(epilog=examples("runs shop.duckdb"))
def runs(
    db: Database,
    schema: Schema = DEFAULT_SCHEMA,
    format: Format = None,
    output: Output = None,
    limit: Limit = None,
) -> None:
    """List the stored runs, the latest first."""
    emit(sqlminer.runs(db, schema=schema, limit=limit), format, output)


@app.command(epilog=examples("drop shop.duckdb orders"))
def drop(
    db: Database,
    run: Annotated[str, typer.Argument(metavar="RUN", help="The run's name.")],
    schema: Schema = DEFAULT_SCHEMA,
) -> None:
    """Remove a run and everything that it stored."""
    sqlminer.drop(db, run, schema=schema)
    say(f"Dropped run {run}.")
