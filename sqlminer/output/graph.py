"""Rules as a graph. Items and rules are both nodes, so that a side can have several items: lhs → rule → rhs."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlminer.model.errors import UsageError, import_extra
from sqlminer.output.rows import Rows

if TYPE_CHECKING:
    import networkx

_TYPES: dict[str, type] = {"integer": int, "number": float, "boolean": bool}


class Node(NamedTuple):
    id: str
    data: dict[str, Any]
    edges: Sequence[tuple[str, str]] = ()
    """Those between this node and earlier ones."""


class Graph:
    def __init__(self, rules: Rows) -> None:
        rules.require_rules("A graph")
        self._rules = rules
        self._of_rules: dict[str, type] = {
            column.name: str if column.name == "segment" else _TYPES.get(column.kind, str)
            for column in rules.typed_columns
            if column.name not in ("lhs", "rhs", "lhs_codes", "rhs_codes")
        }
        own = ["label", "kind", *["code"] * ("lhs_codes" in rules.columns)]
        if taken := [name for name in own if name in self._of_rules]:
            raise UsageError(f"A graph's nodes have a {taken[0]} already. Give that --measure another name.")
        self.attributes = dict.fromkeys(own, str) | self._of_rules
        """What a node may have, each with its type."""

    def __iter__(self) -> Iterator[Node]:
        ids: dict[str, str] = {}
        for number, rule in enumerate(self._rules.dicts(), 1):
            lhs, rhs = list(map(str, rule["lhs"])), list(map(str, rule["rhs"]))
            codes = rule.get("lhs_codes", []) + rule.get("rhs_codes", [])
            for place, item in enumerate(lhs + rhs):
                if item not in ids:
                    ids[item] = f"i{len(ids) + 1}"
                    code = {"code": str(codes[place])} if codes else {}
                    yield Node(ids[item], {"label": item, "kind": "item"} | code)
            # Readers spell infinity in different ways, and it would wreck a ranking by size or colour.
            data = {
                name: cast(value)
                for name, cast in self._of_rules.items()
                if (value := rule[name]) is not None and (cast is not float or isfinite(value))
            }
            id = f"r{number}"
            edges = [(ids[item], id) for item in lhs] + [(id, ids[item]) for item in rhs]
            yield Node(id, {"label": f"{', '.join(lhs)} → {', '.join(rhs)}", "kind": "rule"} | data, edges)

    def to_networkx(self) -> "networkx.DiGraph[str]":
        graph: networkx.DiGraph[str] = import_extra("networkx").DiGraph()
        for node in self:
            graph.add_nodes_from([(node.id, node.data)])
            graph.add_edges_from(node.edges)
        return graph
