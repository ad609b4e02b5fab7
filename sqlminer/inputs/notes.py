"""Things in the data that are legal, but seldom meant."""

import re
import shlex

from sqlminer.engines.base import Column, Engine
from sqlminer.inputs import names


def returns_note(
    engine: Engine, query: str, columns: list[Column], where: str | None, counted: dict[str, int]
) -> tuple[str, ...]:
    numeric = [column.name for column in columns if column.kind in ("integer", "number")]
    for quantity in names.called(numeric, names.QUANTITY)[:1]:
        count = counted.get(quantity)
        if count is None:
            count = engine.ask("load/returns", query=query, quantity=quantity)[0][0]
        if count:
            simple = "[a-z_]+" if engine.dialect.name == "postgres" else "[A-Za-z_]+"
            name = quantity if re.fullmatch(simple, quantity) else engine.dialect.identifier(quantity)
            condition = f"({where}) AND {name} > 0" if where else f"{name} > 0"
            lines = "1 line has" if count == 1 else f"{count:,} lines have"
            return (
                f"{lines} zero or less in {quantity}, as returns do. "
                f"To leave such lines out, give --where {shlex.quote(condition)}.",
            )
    return ()


def case_note(engine: Engine, query: str, item: str) -> tuple[str, ...]:
    """A note if the column `item` of `query` has values that differ only in letter case."""
    return tuple(
        f"Items that differ only in letter case, such as {one!r} and {other!r}, are kept apart. "
        "Give --ignore-case to merge them."
        for one, other in engine.ask("load/case_twins", query=query, item=item)
    )
