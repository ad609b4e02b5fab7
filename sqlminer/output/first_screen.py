"""A run's top findings as `mine` prints them, within the width of an ordinary terminal."""

import re
import shutil
import sys
import textwrap

from sqlminer.model.text import counted, joined, percent, printable, times
from sqlminer.output import display
from sqlminer.output.rows import Row, Rows

_WIDTH = 100
_COLUMNS = ("segment", "lhs", "rhs", "count", "confidence", "lift", "stands_for")
_UNBROKEN = "\0"


def _width() -> int:
    return min(_WIDTH, shutil.get_terminal_size().columns) if sys.stdout.isatty() else _WIDTH


def wrapped(text: str) -> str:
    """Long lines are broken between words, but not between a flag and its value."""
    wrapper = textwrap.TextWrapper(_width(), subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)

    def wrap(line: str) -> str:
        glued = re.sub(r"(--[a-z-]+) ", rf"\1{_UNBROKEN}", printable(line))
        return wrapper.fill(glued).replace(_UNBROKEN, " ")

    return "\n".join(map(wrap, text.splitlines()))


def text(top: Rows, rules: int) -> str:
    """`top` has at least one row of `top_rules`, out of so many `rules`."""
    rows, columns = top.fetch(), [name for name in _COLUMNS if name in top.columns]
    table = display.table(columns, [[row[name] for name in columns] for row in rows], _width())
    is_next = bool(top.run and top.run.settings.next)
    which = "The strongest of each segment come first, from the largest down. " * ("segment" in columns)
    covered = sum(row.stands_for for row in rows)
    told = f"{covered:,} of the run's {rules:,} rules" if rules > 1 else "the run's only rule"
    caption = f"{which}{'This finding stands' if len(rows) == 1 else f'These {len(rows)} findings stand'} for {told}."
    caption += "\nEach stands for its longer forms, and for the rules among closely related items." * (
        covered > len(rows)
    )
    return "\n".join([wrapped(_in_words(rows[0], "segment" in columns, is_next)), "", table, wrapped(caption)])


def _in_words(rule: Row, segmented: bool, is_next: bool) -> str:
    having = counted(round(rule.count / rule.confidence), "order" if is_next else "transaction")
    then = "were followed by an order with" if is_next else "also had"
    start = f"In segment {'(blank)' if rule.segment is None else rule.segment}, of" if segmented else "Of"
    return printable(
        f"{start} {having} with {joined(rule.lhs)}, {percent(rule.confidence)} {then} {joined(rule.rhs)}: "
        f"{times(rule.lift)} times the usual rate."
    )
