"""Rows for people: a table in a terminal or a notebook. Item names stay text in both."""

import io
import shutil
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from html import escape

from sqlminer.model.text import items_text, printable
from sqlminer.output.rows import Row, Rows

UNLIMITED_WIDTH = 10_000
_USUAL_WIDTH, _ROOM_FOR_ITEMS, _FEWEST_COLUMNS = 100, 16, 4
_MOST_ITEMS = 30
# Left out of a narrow table, in this order, before item names are folded.
_DISPENSABLE = (
    "rhs_codes",
    "lhs_codes",
    "item_codes",
    "conviction",
    "leverage",
    "coverage",
    "settings",
    "format_version",
)


def cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        more = f" and {len(value) - _MOST_ITEMS:,} more" * (len(value) > _MOST_ITEMS)
        return "{" + printable(items_text(value[:_MOST_ITEMS])) + more + "}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return printable(str(value))


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], width: int | None = None, keep: str = "") -> str:
    """Rows as aligned text. A column whose name is in the text `keep` is never left out."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    width = width or (shutil.get_terminal_size().columns if sys.stdout.isatty() else UNLIMITED_WIDTH)
    cells = {name: [cell(row[i]) for row in rows] for i, name in enumerate(columns)}
    numeric = {name for i, name in enumerate(columns) if any(type(row[i]) in (int, float) for row in rows)}
    for name in _DISPENSABLE:
        if name not in keep and sum(max(map(cell_len, [key, *texts])) + 2 for key, texts in cells.items()) > width:
            cells.pop(name, None)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=(0, 1, 0, 0))
    for name in cells:
        grid.add_column(
            Text(printable(name)),
            justify="right" if name in numeric else "left",
            no_wrap=name in numeric,
            overflow="fold",
        )
    for texts in zip(*cells.values(), strict=True):
        grid.add_row(*map(Text, texts))
    # Too narrow a table would cut digits off, so it runs over instead.
    widths = {key: max(map(cell_len, [key, *texts])) + 2 for key, texts in cells.items()}
    least = sum(size if key in numeric else min(size, 16) for key, size in widths.items())
    page = io.StringIO()
    Console(file=page, width=max(width, least), color_system=None, force_jupyter=False).print(grid)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def caption(shown: int, result: Rows) -> str:
    noun = result.noun.removesuffix("s") if result.total == 1 else result.noun
    return f"{result.total:,} {noun}" if shown == result.total else f"{shown:,} of {result.total:,} {noun}"


def text(result: Rows, width: int | None = None) -> str:
    rows = result.preview()
    if rows and result.answer.brief and not width:
        return _brief(result, rows)
    lines = [table(result.columns, rows, width, keep=" ".join(result.order))] if rows else []
    return "\n".join([*lines, caption(len(rows), result)])


def _brief(result: Rows, rows: list[Row]) -> str:
    """As many of the answer's chief columns as leave room for its items."""
    width = shutil.get_terminal_size((_USUAL_WIDTH, 0)).columns
    cells = {
        name: [_short(row[name]) for row in rows]
        for name in ("segment", *result.answer.brief)
        if name in result.columns
    }
    titles = {name: name.replace("confidence", "conf") for name in cells}
    sizes = {
        name: min(_ROOM_FOR_ITEMS, max(len(cell(each)) for each in [titles[name], *cells[name]])) + 2 for name in cells
    }
    while len(sizes) > _FEWEST_COLUMNS and sum(sizes.values()) > width:
        # A figure of one side is of no use without the other's.
        sizes.pop(sizes.popitem()[0].removesuffix("_b") + "_a", None)
    shown = [name for name in result.columns if name in sizes]
    grid = table([titles[name] for name in shown], zip(*(cells[name] for name in shown), strict=True), width)
    return f"{grid}\n{caption(len(rows), result)}. --format csv gives every column."


def _short(value: object) -> object:
    return (
        float(f"{value:.{2 if abs(value) < 1e-4 else 3}g}") if isinstance(value, float) and abs(value) < 100 else value
    )


def html(result: Rows) -> str:
    rows = result.preview()
    head = "".join(f"<th>{escape(name)}</th>" for name in result.columns)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell(value))}</td>" for value in row) + "</tr>" for row in rows)
    # The classes keep Jupyter from reading $…$ in an item as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        f"<p>{caption(len(rows), result)}</p>"
    )
