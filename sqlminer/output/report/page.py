"""Fills in the page's template, within a size that mail servers accept."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

import jinja2
from plotly.offline import get_plotlyjs

from sqlminer.model.arguments import expanded
from sqlminer.model.errors import UsageError
from sqlminer.model.recounts import Reporting
from sqlminer.model.text import counted, percent, printable, times
from sqlminer.model.version import __version__
from sqlminer.output import export, summary
from sqlminer.output.figures import looks
from sqlminer.output.overwriting import check_target
from sqlminer.output.report import method
from sqlminer.output.report.contents import Contents
from sqlminer.queries import validate
from sqlminer.queries.other_rows import OtherRows
from sqlminer.queries.stored import StoredRun

MAX_BYTES = 9_500_000
MAX_RULES = 20_000
MAX_SEGMENTS = 100
_ASSETS = Path(__file__).parent / "assets"
_FOR_SCRIPTS = ("name", "transactions", "min_count", "common", "rule_count", "rules", "tallies", "check")

Target = str | PathLike[str] | BinaryIO


def check(target: Target) -> None:
    """Called before the work, so that a slip costs nothing."""
    if isinstance(target, str | PathLike):
        path = Path(expanded(target))
        check_target(path)
        if path.suffix.lower() not in ("", ".html", ".htm"):
            raise UsageError(
                f"The report is a web page, so give it a name that ends in .html, not {path.suffix}. "
                "For a PDF, print the page from a browser."
            )


def write(run: StoredRun, target: Target, request: Reporting, rows: OtherRows | None) -> None:
    """`rows` are those to validate on."""
    if not isinstance(target, str | PathLike):
        target.write(_page(run, request, rows))
        return
    sources = run.source_files("")
    with export.replacing(Path(expanded(target)), sources | rows.files if rows else sources) as draft:
        draft.write_bytes(_page(run, request, rows))


def _page(run: StoredRun, request: Reporting, rows: OtherRows | None) -> bytes:
    question = request.question
    recounted, notes = validate.recount(rows, question) if rows else (None, [])
    confidence = run.settings.min_confidence if question.min_confidence is None else question.min_confidence
    facts = {
        "run": run,
        "request": request,
        "confidence": confidence,
        "validated": rows is not None,
        "notes": method.fit_to_mail(summary.notes(run)),
        "validation_notes": method.fit_to_mail(notes),
        "sql": {level.level: method.level_sql(run, level.level) for level in run.levels},
        "plotly": get_plotlyjs(),
        "version": __version__,
    }
    template = _environment().get_template("page.html")
    # Only very long names or rules make a page too large. It then holds less.
    for part in (1, 2, 5, 20, 100, 1000):
        limits = max(1, MAX_RULES // part), max(1, MAX_SEGMENTS // part)
        contents = Contents(rows.run if rows else run, question, recounted, *limits)
        shown = contents.names.shown()
        data = _for_scripts(contents, shown) | {"confidence": [str(each) for each in confidence.as_integer_ratio()]}
        page = template.render(facts, contents=contents, shown=shown, data=data).encode()
        if len(page) <= MAX_BYTES:
            break
    return page


def _for_scripts(contents: Contents, shown: list[str]) -> dict[str, object]:
    names = contents.names.exact()
    return {
        "names": names,
        "reworded": {item: words for item, words in enumerate(shown) if words != names[item]},
        "parts": [{name: getattr(part, name) for name in _FOR_SCRIPTS} for part in contents.parts],
        "share": contents.share,
        "looks": {name: getattr(looks, name) for name in ("LAYOUT", "DOTS", "SCATTER", "NETWORK")},
    }


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(number="{:,}".format, counted=counted, percent=percent, times=times, printable=printable)
    environment.globals["asset"] = lambda name: (_ASSETS / name).read_text(encoding="utf-8")
    return environment
