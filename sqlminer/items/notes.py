"""Things in the data that are legal, but seldom meant."""

from sqlminer.engines.base import Engine


def case_note(engine: Engine, query: str, item: str) -> tuple[str, ...]:
    """A note if the column `item` of `query` has values that differ only in letter case."""
    if not any(column.name == item and column.kind == "text" for column in engine.columns(query)):
        return ()
    return tuple(
        f"Items that differ only in letter case, such as {one!r} and {other!r}, are kept apart. "
        "Give --ignore-case to merge them."
        for one, other in engine.ask("load/case_twins", query=query, item=item)
    )
