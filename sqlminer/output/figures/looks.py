"""What the figures look like, in Plotly's terms. The notebook and the report's scripts both fill these with rules."""

from typing import Any

Look = dict[str, Any]

# These colours stand out from a light page and from a dark one.
_GRID, _LINK, _ITEM = "rgba(128,144,160,0.22)", "rgba(128,144,160,0.55)", "#7d8b99"
_LIFT_COLOURS = [[0, "#eebc55"], [0.35, "#49b09c"], [0.7, "#2f7fc4"], [1, "#7a3fc2"]]
_HIDDEN = {"visible": False, "fixedrange": True}
_COLUMN = 0.26
"""How far the network's items are from its middle, where the edges of the figure are at 1."""


def _shares(title: str, **more: object) -> Look:
    return {
        "title": {"text": title},
        "tickformat": ".3~p",
        "gridcolor": _GRID,
        "zeroline": False,
        "automargin": True,
        **more,
    }


LAYOUT: Look = {
    "hoverlabel": {"bgcolor": "white", "bordercolor": _ITEM, "align": "left", "font": {"color": "#1c2733"}},
    "hovermode": "closest",
    "showlegend": False,
    "coloraxis": {
        "colorscale": _LIFT_COLOURS,
        "colorbar": {"title": {"text": "lift"}, "thickness": 10, "outlinewidth": 0, "len": 0.8, "xpad": 4},
    },
}

DOTS: Look = {"type": "scatter", "mode": "markers", "hoverinfo": "text"}

SCATTER: Look = {
    "marker": {"coloraxis": "coloraxis", "size": 7, "opacity": 0.85},
    # However few the dots, no axis goes far past 100%. On the log axis, that limit is a power of ten.
    "layout": {
        "xaxis": _shares("support", type="log", maxallowed=0.02, nticks=3),  # More ticks would collide on a phone.
        "yaxis": _shares("confidence", autorangeoptions={"clipmin": 0, "clipmax": 1.03}),
    },
}

NETWORK: Look = {
    "sides": {
        "lhs": {"x": -_COLUMN, "textposition": "middle left"},
        "rhs": {"x": _COLUMN, "textposition": "middle right"},
    },
    "items": DOTS | {"mode": "markers+text", "marker": {"color": _ITEM, "size": 6}},
    "marker": {"coloraxis": "coloraxis", "sizemode": "area", "sizemin": 3, "opacity": 1, "line": {"width": 0}},
    "largest": 200,  # About the area of the dot with the most support.
    "rounds": 12,
    "link": {"type": "path", "layer": "below", "line": {"color": _LINK, "width": 1}},
    "layout": {
        "xaxis": _HIDDEN | {"range": [-1, 1]},
        "yaxis": _HIDDEN | {"range": [1, -0.06]},
        "annotations": [
            {"x": x, "y": -0.03, "text": f"<b>{title}</b>", "showarrow": False}
            for x, title in ((-_COLUMN, "If"), (_COLUMN, "Then"))
        ],
    },
}
