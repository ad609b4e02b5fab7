"""Items that are legal, but seldom meant."""

from collections.abc import Collection

from sqlminer.engines.base import Engine
from sqlminer.inputs.cells import MISSING


def item_notes(engine: Engine, query: str, item: str, ignores: Collection[str], exclude: Collection[str]) -> list[str]:
    """Notes on the column `item` of `query`."""
    if not any(column.name == item and column.kind == "text" for column in engine.columns(query)):
        return []
    found = engine.ask("names/seldom_meant", query=query, item=item, marks=(*MISSING, "#n/a", "?"))
    twins = [
        f"Items that differ only in letter case, such as {one!r} and {other!r}, are kept apart. "
        "Give --ignore-case to merge them."
        for _, one, other in found
        if one != other and "case" not in ignores
    ]
    marks = [
        f"{name!r} is mined as an item. If it marks a missing value, give --exclude {pattern!r}."
        for is_mark, name, _ in found
        for pattern in [f"*={name.rpartition('=')[2]}" if "=" in name else name]
        if is_mark and not {name, pattern}.intersection(exclude)
    ]
    return twins[:1] + marks[:1]
