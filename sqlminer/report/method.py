"""How a run was made, fit to be mailed: no folder, address or password."""

import re
from typing import TYPE_CHECKING

from sqlminer.display import printable

if TYPE_CHECKING:
    from sqlminer.run import Run

_LONGEST_SQL = 30_000


def source_name(run: "Run") -> str:
    """The table and the file, from a description such as `orders in /data/shop.db`."""
    described = run.stored.record.source
    table, _, place = described.partition(" in ")
    if re.search(r"[/\\]", table) or not place:
        table, place = "", described
    file = "" if "://" in place else re.split(r"[/\\]", place)[-1]
    return printable(" in ".join(filter(None, (table, file))))


def notes(run: "Run") -> list[str]:
    """A note may repeat the user's --where, which can name files and servers."""
    return [re.sub("--where '.*'", "--where", printable(note)) for note in run.notes]


def level_sql(run: "Run", level: int) -> str:
    """The level's statements without the user's own query, which can name files and servers."""
    sql = run.sql(level=level, explore="statements" not in run.stored.tables)
    if query := run.stored.record.details.source.sql:
        sql = sql.replace(query, "SELECT * FROM the_source  -- The report leaves out the source's own query.")
    if len(sql) > _LONGEST_SQL:
        sql = f"{sql[:_LONGEST_SQL]}\n-- Cut short. For all of it, run: sqlminer sql DB --level {level}"
    return printable(sql, keep="\n\t")
