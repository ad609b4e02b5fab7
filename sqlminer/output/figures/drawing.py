"""Fills each look with rows, which gives a figure's data and layout."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import Any

from sqlminer.model.text import items_text
from sqlminer.output.figures.labels import full, labels, segment_of, tip
from sqlminer.output.figures.looks import DOTS, NETWORK, SCATTER, Look
from sqlminer.output.rows import Row

_ROW_PIXELS, _LEAST_HEIGHT, _NETWORK_WIDTH = 22, 450, 880


def _rule_tip(rule: Row) -> str:
    return tip(rule, lhs="If ", rhs="then ")


def _rule_dots(rules: Sequence[Row], marker: Look, **places: list[float]) -> Look:
    coloured = marker | {"color": [rule.lift for rule in rules]}
    return DOTS | places | {"hovertext": list(map(_rule_tip, rules)), "marker": coloured}


def scatter(rules: Sequence[Row]) -> Look:
    """The highest lifts are drawn last, on top."""
    rules = sorted(rules, key=lambda rule: rule.lift)
    x, y = [rule.support for rule in rules], [rule.confidence for rule in rules]
    return {"data": [_rule_dots(rules, SCATTER["marker"], x=x, y=y)], "layout": SCATTER["layout"]}


def itemsets(rows: Sequence[Row]) -> Look:
    dots = {
        "x": [row.support for row in rows],
        "y": [len(row["items"]) for row in rows],
        "hovertext": [tip(row, items="") for row in rows],
        "opacity": 0.6,
    }
    return {"data": [DOTS | dots], "layout": SCATTER["layout"] | {"yaxis": {"title": "items", "dtick": 1}}}


def network(rules: Sequence[Row]) -> Look:
    """Three columns: lhs items, rules, rhs items. Unlike a force layout, they leave room for every name."""
    heights, data, links = _arranged(rules), [], []
    every_item = [*(heights["lhs"] | heights["rhs"])]
    labelled = dict(zip(every_item, labels(every_item), strict=True))
    for side, column in NETWORK["sides"].items():
        items, x = heights[side], column["x"]
        nodes = {"x": [x] * len(items), "y": list(items.values()), "text": [labelled[item] for item in items]}
        data.append(NETWORK["items"] | column | nodes | {"hovertext": list(map(full, items))})
        for place, end in heights["rules"].items():
            for start in (items[item] for item in rules[place][side]):
                links.append(NETWORK["link"] | {"path": f"M {x},{start} C {x / 2},{start} {x / 2},{end} 0,{end}"})
    supports = [rule.support for rule in rules]
    marker = NETWORK["marker"] | {"size": supports, "sizeref": max(supports) / NETWORK["largest"]}
    data.append(_rule_dots(rules, marker, x=[0] * len(rules), y=[heights["rules"][i] for i in range(len(rules))]))
    height = max(_LEAST_HEIGHT, 100 + _ROW_PIXELS * max(map(len, heights.values())))
    return {"data": data, "layout": NETWORK["layout"] | {"shapes": links, "height": height, "width": _NETWORK_WIDTH}}


def _arranged(rules: Sequence[Row]) -> dict[str, dict[Any, float]]:
    """Heights from 0 to 1. Moving each node towards its neighbours, a few times over, undoes most crossings."""
    places, sides = range(len(rules)), list(NETWORK["sides"])
    heights = {"rules": _spread({place: [0] for place in places})}
    for _ in range(NETWORK["rounds"]):
        for side in sides:
            neighbours: dict[Any, list[float]] = {}
            for place in places:
                for item in rules[place][side]:
                    neighbours.setdefault(item, []).append(heights["rules"][place])
            heights[side] = _spread(neighbours)
        heights["rules"] = _spread({i: [heights[s][item] for s in sides for item in rules[i][s]] for i in places})
    return heights


def _spread(neighbours: dict[Any, list[float]]) -> dict[Any, float]:
    nodes = sorted(neighbours, key=lambda node: fmean(neighbours[node]))
    return {node: (place + 0.5) / len(nodes) for place, node in enumerate(nodes)}


def matrix(rules: Sequence[Row]) -> Look:
    """A row for each lhs and a column for each rhs, coloured by lift. Segments have rows of their own."""
    segmented = "segment" in dict(rules[0])
    cells = {((segment_of(rule) if segmented else None, *rule.lhs), (None, *rule.rhs)): rule for rule in rules}
    lhs, rhs = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))

    def grid(value: Callable[[Row], object]) -> list[list[object]]:
        return [[value(cells[y, x]) if (y, x) in cells else None for x in rhs] for y in lhs]

    heat = {
        "type": "heatmap",
        "coloraxis": "coloraxis",
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "text",
        "hoverongaps": False,
    }
    layout = {
        "xaxis": _names_axis("then", rhs) | {"tickangle": -90},
        "yaxis": _names_axis("if", lhs) | {"autorange": "reversed"},
        "height": max(_LEAST_HEIGHT, 350 + _ROW_PIXELS * len(lhs)),
    }
    return {"data": [heat | {"z": grid(lambda rule: rule.lift), "hovertext": grid(_rule_tip)}], "layout": layout}


def _names_axis(title: str, sides: Iterable[tuple[object, ...]]) -> Look:
    """Each side is its segment or None, then its items. They lie at numbers, so that none is taken for a date."""
    names = [("" if segment is None else f"{segment}: ") + items_text(items) for segment, *items in sides]
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels(names, 56), "ticklabeloverflow": "allow"}
    return ticks | {"title": title, "showgrid": False, "zeroline": False, "automargin": True}
