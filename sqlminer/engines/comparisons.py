"""What a user's condition compares, as DuckDB's parser sees it. The condition is never run."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import duckdb

from sqlminer.engines.dialects import DUCKDB

_ORDERINGS = ("COMPARE_LESS", "COMPARE_GREATER", "COMPARE_BETWEEN", "COMPARE_NOT_BETWEEN")
_MATCHES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "~~", "~~*", "!~~", "!~~*")


class Comparison(NamedTuple):
    """An operator or a function, with the bare columns and the texts that it is given."""

    columns: list[str]
    """In lower case."""
    texts: list[str]
    orders: bool
    """Whether it asks which comes first."""
    is_function: bool
    whole: "WholeMatch | None"


class WholeMatch(NamedTuple):
    """A column itself, and no element of it, is set against plain constants by =, IN, LIKE or their negations."""

    column: str
    constants: list[str]
    negated: bool


def comparisons(condition: str) -> list[Comparison]:
    """None, if DuckDB cannot parse it. The engine that is to run it will say whether it is valid."""
    query = DUCKDB.render("load/long", relation="source", where=condition, folded=None)
    with duckdb.connect() as parser:
        [(tree,)] = parser.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    found, under_not = [], set[int]()
    for node in _expressions(json.loads(tree)):
        operands = [leaf for child in _children(node) for leaf in _leaves(child)]
        columns = [each["column_names"][-1].lower() for each in operands if each["class"] == "COLUMN_REF"]
        texts = [each["literal"]["text"] for each in operands if each.get("literal", {}).get("kind") == "STRING"]
        is_function = node["class"] == "FUNCTION" and not node["is_operator"]
        whole = _whole_match(node, negated=id(node) in under_not)
        under_not.update(map(id, _children(node)) if node["type"] == "OPERATOR_NOT" else ())
        found.append(Comparison(columns, texts, node["type"].startswith(_ORDERINGS), is_function, whole))
    return found


def _whole_match(node: Any, negated: bool) -> WholeMatch | None:
    name, operands = node.get("function_name") or node["type"], list(_children(node))
    columns = [each["column_names"][-1].lower() for each in operands if each["class"] == "COLUMN_REF"]
    constants = [each["literal"].get("text") for each in operands if each["class"] == "CONSTANT"]
    if name not in _MATCHES or len(columns) != 1 or len(constants) != len(operands) - 1 or not all(constants):
        return None
    return WholeMatch(columns[0], constants, negated != name.startswith(("!", "COMPARE_NOT")))


def _children(node: Any) -> Iterator[Any]:
    """The nearest expressions inside a part of the tree."""
    for part in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from [part] if isinstance(part, dict) and "class" in part else _children(part)


def _expressions(node: Any) -> Iterator[Any]:
    for child in _children(node):
        yield child
        yield from _expressions(child)


def _leaves(node: Any) -> Iterator[Any]:
    """A column or a constant. A list stands for its elements, as in lhs[1], ANY(lhs) and ['tea']."""
    opens = node["type"] in ("ARRAY_EXTRACT", "ARRAY_CONSTRUCTOR") or node.get("function_name") in (
        "unnest",
        "list_value",
    )
    if opens or (node["class"] == "CAST" and node["child"]["class"] == "CONSTANT"):
        for child in _children(node):
            yield from _leaves(child)
    else:
        yield node
