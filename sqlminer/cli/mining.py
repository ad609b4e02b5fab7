"""The commands that make runs: mine, refresh, script and dbt."""

import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

import sqlminer
from sqlminer.cli.app import Database, command, flags, option
from sqlminer.cli.output import Format, Output, check_destination, emit, emit_text, say
from sqlminer.model.arguments import one_of, whole
from sqlminer.model.errors import LimitError, UsageError
from sqlminer.model.level import Level
from sqlminer.model.options import Heading
from sqlminer.model.questions import SORTS, Question
from sqlminer.model.requests import DbtRequest, MineRequest, ScriptRequest
from sqlminer.model.settings import DEFAULT_SCHEMA
from sqlminer.model.source_files import SourceFiles

Quiet = Annotated[bool, option(Heading.OUTPUT, "Print no progress and no summary.", None, "--quiet")]


@command(
    *flags(MineRequest),
    *flags(Question, "limit"),
    examples=[
        "mine baskets.csv",
        "mine shop.duckdb --table orders --tid order_id --item product --min-support 1%",
        "mine sales.parquet --where 'UnitPrice > 1' --by Country --top-k 200",
        "mine census.csv --layout table --rhs 'income=large'",
        "mine postgresql://analyst@localhost/shop --table orders --min-count 50",
    ],
)
def mine(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A DuckDB or SQLite file, a data file or glob, -, or a database's URL."),
    ],
    sort: Annotated[
        str | None, option(Heading.OUTPUT, "Print all rules by this measure, instead of the top ones.", "MEASURE")
    ] = None,
    format: Format = None,
    output: Output = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Find itemsets and rules, store them as a run, and print the strongest findings.

    With no --min-support, --min-count or --top-k, it chooses a threshold and says which.
    """
    from sqlminer.output.overwriting import check_target
    from sqlminer.sources.data import files_of

    limit, rules = options.pop("limit", None), options.get("rules", True)
    format = check_destination(format, output)
    whole(0, limit=limit)
    one_of(sort or "count", SORTS if rules else ("count", "support"), "--sort")
    if not rules and format in ("graphml", "pmml"):
        raise UsageError(f"The {format} format holds rules. Leave out --no-rules.")
    if output is not None:
        for name in filter(None, (source, *map(options.get, ("db", "hierarchy", "labels")))):
            check_target(output, files_of(name))
    with _progress(shown=not quiet and sys.stderr.isatty()) as progress:
        mined = sqlminer.mine(source, **progress, **options)
    with mined, mined.stored.reading():
        _say_what_came(mined, quiet)
        _print_first_rows(mined, sort, format, output, limit)
        if not quiet:
            _say_what_next(mined)


@command(
    *flags(MineRequest, "schema", "threads", "memory_limit"),
    examples=["refresh shop.duckdb", "refresh shop.duckdb --run weekly --source week_41.csv"],
)
def refresh(
    db: Database,
    run: Annotated[str | None, option(Heading.RUN, "The run to mine again. Default: the latest.", "NAME")] = None,
    source: Annotated[
        str | None, option(Heading.READ, "Read this from now on, in place of its source.", "SOURCE")
    ] = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Mine a run again from its source, with its settings, and say what changed."""
    with _progress(shown=not quiet and sys.stderr.isatty()) as progress:
        mined = sqlminer.refresh(db, run, source=source, **progress, **options)
    with mined, mined.stored.reading():
        _say_what_came(mined, quiet)


def _say_what_came(run: "sqlminer.Run", quiet: bool) -> None:
    from sqlminer.output.first_screen import wrapped

    if not quiet:
        say(f"{wrapped(run.summary())}\n")
    for note in run.notes:
        say(wrapped(f"Note: {note}"))


def _print_first_rows(
    run: "sqlminer.Run", sort: str | None, format: str, output: Path | None, limit: int | None
) -> None:
    from sqlminer.output import first_screen

    rules = run.stored.totals.rules
    if rules is None and run.settings.rules and (output or format != "table"):
        raise LimitError("The rules are too many to write. The note above says how to ask for fewer.")
    if rules is None and run.settings.next:
        return
    if rules is None or format != "table" or sort or output or limit == 0:
        by = "support" if sort == "support" else "count"
        rows = run.itemsets(sort=by, limit=limit) if rules is None else run.rules(sort=sort, limit=limit)
        # The run's own notes have said all that these would.
        emit(rows, format, output, notes=False)
    elif rules and (top := run.top_rules(limit)).fetch():
        emit_text(first_screen.text(top, rules))
    elif rules:
        say(first_screen.wrapped(f"Note: {top.why_empty}"))


def _say_what_next(run: "sqlminer.Run") -> None:
    if run.location == ":memory:":
        say("\nMined in memory; nothing was stored. To keep the run, give --db FILE.")
        return
    command = "rules" if run.stored.totals.rules or run.settings.next else "itemsets"
    more = ["--schema", run.schema] if run.schema != DEFAULT_SCHEMA else []
    # Little is ever in half of the next orders, so such a run has few rules at the usual confidence.
    if run.settings.next and (run.stored.totals.rules or 0) < 10 and run.settings.min_confidence > 0.2:
        more += ["--min-confidence", "0.1"]
    say(f"\nStored as run {run.name} in {run.location}, schema {run.schema}.")
    say(f"Next: {shlex.join(['sqlminer', command, run.location, '--run', run.name, *more])}")


@contextmanager
def _progress(shown: bool) -> Iterator[dict[str, Any]]:
    """Yields the keywords that report it."""
    if not shown:
        yield {}
        return
    from rich.console import Console

    lines: list[str] = []
    with Console(stderr=True).status("Reading the transactions") as status:

        def show(level: Level) -> None:
            lines.append(
                f"Level {level.level}: {level.frequent:,} frequent of {level.candidates:,} ({level.seconds:.1f} s)"
            )
            status.update("\n".join(lines))

        yield {"progress": show, "fetch_progress": lambda rows: status.update(f"Fetched {rows:,} rows")}


@command(
    *flags(ScriptRequest),
    examples=["script --engine postgres --table lines --tid order_id --item sku --min-count 9 --max-length 4 -o a.sql"],
)
def script(
    output: Annotated[Path | None, option(Heading.OUTPUT, "Write to this file.", "FILE", "--output", "-o")] = None,
    **options: Any,
) -> None:
    """Write a stand-alone .sql file that mines without Python."""
    from sqlminer.engines.duckdb_paths import named_files
    from sqlminer.output.export import replacing

    text = sqlminer.script(**options)
    if output is None:
        emit_text(text)
    else:
        with replacing(output, SourceFiles.of(named_files(text, [])[0])) as draft:
            draft.write_text(text, encoding="utf-8")


@command(
    *flags(DbtRequest),
    examples=["dbt --engine postgres --model lines --tid order_id --item sku --min-count 9 --max-length 4 -o models/m"],
)
def dbt(
    output: Annotated[
        Path, option(Heading.OUTPUT, "A folder of their own, in the project.", "FOLDER", "--output", "-o")
    ],
    **options: Any,
) -> None:
    """Write dbt models that mine, a model a step, with their tests."""
    files = sqlminer.dbt(output=output, **options)
    results = [path.stem for path in files if path.suffix == ".sql" and not re.search(r"__\d\d+_", path.stem)]
    say(f"Wrote {len(files) - 1} models and schema.yml to {output}. The results are {', '.join(results)}.")
    say(f"Next: {shlex.join(['dbt', 'build', '--select', 'tag:' + results[0].rpartition('_')[0]])}")
