"""Fills in the page's template, within a size that mail servers accept."""

from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from sqlminer.model.questions import RuleQuestion
from sqlminer.model.text import counted, percent, printable, times
from sqlminer.model.version import __version__
from sqlminer.output import export
from sqlminer.output.report import method
from sqlminer.output.report.contents import Contents
from sqlminer.queries.stored import StoredRun

MAX_BYTES = 9_500_000
MAX_RULES = 20_000
MAX_SEGMENTS = 100
_ASSETS = Path(__file__).parent / "assets"


def write(run: StoredRun, path: Path, question: RuleQuestion) -> None:
    with export.replacing(path, run.source_files("")) as draft:
        # Only very long names or rules make a page too large. It then holds less.
        for part in (1, 2, 5, 20, 100):
            page = _render(run, Contents(run, question, max(1, MAX_RULES // part), max(1, MAX_SEGMENTS // part)))
            if len(page) <= MAX_BYTES:
                break
        draft.write_bytes(page)


def _render(run: StoredRun, contents: Contents) -> bytes:
    template = _environment().get_template("page.html")
    return template.render(
        run=run,
        contents=contents,
        data={"names": contents.names, "parts": [vars(part) for part in contents.parts]},
        findings=list(contents.findings.values()),
        source=printable(run.record.details.title),
        left_out=[printable(pattern) for pattern in contents.question.exclude],
        notes=method.notes(run),
        sql={level.level: method.level_sql(run, level.level) for level in run.levels},
        plotly=get_plotlyjs(),
        version=__version__,
    ).encode()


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
