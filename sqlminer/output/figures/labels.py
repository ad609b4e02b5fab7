"""Names and tips for Plotly, which reads tags in any text, and TeX between dollar signs."""

from collections.abc import Iterable
from html import escape

from sqlminer.model.text import distinct, printable, shortened
from sqlminer.output.rows import Row

_LONGEST, _LONGEST_IN_A_TIP = 36, 120
_MEASURES = {"count": "{:,}", "support": "{:.3%}", "confidence": "{:.2%}", "lift": "{:,.2f}"}


def _text(name: str) -> str:
    """The marks around it keep a right-to-left name from reordering its neighbours."""
    return f"\u2068{escape(name, quote=False).replace('$', '&#36;')}\u2069"


def labels(names: Iterable[object], longest: int = _LONGEST) -> list[str]:
    """Short enough for an axis, and no two alike."""
    return list(map(_text, distinct(shortened(printable(str(name)), longest) for name in names)))


def full(name: object) -> str:
    return _text(shortened(printable(str(name)), _LONGEST_IN_A_TIP))


def tip(row: Row, **sides: str) -> str:
    """`sides` are the row's columns of items, each with the word that leads up to it."""
    values = dict(row)
    lines = [full(segment_of(row))] if "segment" in values else []
    for column, word in sides.items():
        lines.append(word + "<br>and ".join(f"<b>{full(item)}</b>" for item in values[column]))
    lines.append(", ".join(f"{name} {form.format(values[name])}" for name, form in _MEASURES.items() if name in values))
    return "<br>".join(lines)


def segment_of(row: Row) -> object:
    return "(blank)" if row.segment is None else row.segment
