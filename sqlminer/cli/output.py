"""Rows go to stdout, and everything else to stderr."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sqlminer.cli.app import option
from sqlminer.model.errors import UsageError
from sqlminer.model.options import Heading
from sqlminer.model.text import printable

if TYPE_CHECKING:
    from sqlminer.output.result import Result

Format = Annotated[
    str | None,
    option(Heading.OUTPUT, "table, csv, json, jsonl, parquet or xlsx; for rules also graphml or pmml.", "NAME"),
]
Output = Annotated[
    Path | None, option(Heading.OUTPUT, "Write to this file, in the format of its ending.", "FILE", "--output", "-o")
]


def say(text: str = "") -> None:
    print(printable(text, keep="\n"), file=sys.stderr)


def check_destination(format: str | None, output: Path | None) -> str:
    """The format to write. Called before the work, so that a slip costs nothing."""
    from sqlminer.output import export
    from sqlminer.output.overwriting import check_target

    if output is not None:
        check_target(output)
        return export.format_for(output, format)
    if format in ("parquet", "xlsx") and sys.stdout.isatty():
        raise UsageError(f"--format {format} is not for a terminal. Give -o FILE, or redirect the output.")
    return export.writable(format or "table")


@contextmanager
def _stdout() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # `| head` is no failure. Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        say("The output was closed before all of it was written.")
        raise typer.Exit from None


def emit_text(text: str) -> None:
    with _stdout():
        print(printable(text, keep="\n\t") if sys.stdout.isatty() else text)


def emit(result: "Result", format: str | None, output: Path | None, notes: bool = True) -> None:
    from sqlminer.output import display
    from sqlminer.output.first_screen import wrapped

    format = check_destination(format, output)
    if output is not None:
        result.write(output, format)
    elif format != "table":
        with _stdout():
            result.write(sys.stdout.buffer, format)
    else:
        emit_text(display.text(result))
    if result.summary:
        say(wrapped(result.summary))
    for note in result.notes if notes else ():
        say(f"Note: {note}")
