"""How a run was made, fit to be mailed: no folder, address or password."""

import re

from sqlminer.model.text import printable
from sqlminer.queries import statements
from sqlminer.queries.stored import StoredRun

_LONGEST_SQL = 30_000
# Comments and names are matched too, so that a quote in one opens no text.
_TOKEN = re.compile(r"""'(?:[^']|'')*'|--[^\n]*|"[^"]*"|`[^`]*`""")


def fit_to_mail(notes: list[str]) -> list[str]:
    """A note may repeat the user's --where, which can name files and servers."""
    return [re.sub("--where '.*'", "--where", printable(note)) for note in notes]


def level_sql(run: StoredRun, level: int) -> str:
    """The level's statements without the user's own query or any path, since those can name files and servers."""
    sql = (statements.executed if "statements" in run.tables else statements.explore)(run, level)
    if query := run.record.details.source.sql:
        sql = sql.replace(query, "SELECT * FROM the_source  -- The report leaves out the source's own query.")
    sql = _TOKEN.sub(lambda token: "'…'" if re.match(r"'.*[/\\]", token[0], re.DOTALL) else token[0], sql)
    if len(sql) > _LONGEST_SQL:
        sql = f"{sql[:_LONGEST_SQL]}\n-- Cut short. For all of it, run: sqlminer sql DB --level {level}"
    return printable(sql, keep="\n\t")
