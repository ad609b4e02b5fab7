"""A result as a Plotly figure. Only `plot` needs Plotly, which the `report` extra brings."""

from typing import TYPE_CHECKING, Any

from sqlminer.model.errors import SqlminerError, UsageError, import_extra
from sqlminer.output.figures import drawing
from sqlminer.output.figures.looks import LAYOUT
from sqlminer.output.rows import Rows

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# How each kind is drawn, and how many rows it can show legibly and quickly.
_OF_RULES = {"scatter": (drawing.scatter, 10_000), "network": (drawing.network, 20), "matrix": (drawing.matrix, 40)}
_OF_ITEMSETS = {"scatter": (drawing.itemsets, 10_000)}


def plot(rows: Rows, kind: str = "scatter") -> "Figure":
    """A figure of the first rows, in their order. Its title says so if there are more."""
    if kind not in _OF_RULES:
        raise UsageError(f"plot takes the kinds {', '.join(_OF_RULES)}; not {kind!r}.")
    kinds = _kinds_for(rows)
    if kind not in kinds:
        raise UsageError(f"A {kind} shows rules, and these are itemsets. Use plot(), or plot the run's rules.")
    graph_objects = import_extra("plotly.graph_objects", "report")
    draw, most = kinds[kind]
    shown = rows.preview(most if rows.limit is None else min(most, rows.limit))
    if not shown:
        raise SqlminerError(f"There are no {rows.noun} to plot. {rows.why_empty or ''}".strip())
    figure = graph_objects.Figure(layout=LAYOUT | {"template": "plotly_white"})
    figure.update(draw(shown), layout_margin={"l": 16, "r": 16, "b": 16, "t": 48})
    if len(shown) < rows.total:
        figure.update_layout(title=f"The first {len(shown):,} of {rows.total:,} {rows.noun}")
    return figure


def _kinds_for(rows: Rows) -> dict[str, Any]:
    if rows.are_rules:
        return _OF_RULES
    if {"items", "count", "support"}.issubset(rows.columns):
        return _OF_ITEMSETS
    raise UsageError("plot draws rules or itemsets with their measures. To draw these rows, start from to_pandas().")
