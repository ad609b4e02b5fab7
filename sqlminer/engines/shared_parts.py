"""Makes tables of a statement's shared table expressions, for an engine that would work them out at each use.

Written out at each use, a long question has thousands of joins, and rows that are numbered by chance get other numbers.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|[^'"()/-]+|.""", re.DOTALL)
_DEFINES = re.compile(r"(\w+) AS (/\* shared \*/ )?$")
_READS = re.compile(r"\b(?:FROM|JOIN)\s+(\w*)")
_MOST_READS_OF_STATEMENT = 80
_MOST_READS_OF_PART = 8


class _Part(NamedTuple):
    name: str
    query: str
    reads: int
    """How often it has FROM or JOIN, once all that it reads is written out."""


def with_tables(sql: str, make_table: Callable[[str], str]) -> str:
    """The statement, reading tables in place of some parts. `make_table` takes a query and gives a table's name."""
    reads = _rewritten(iter(_TOKEN.findall(sql)), [], lambda *_: None)[1]

    def table_for(query: str, own_reads: int) -> str | None:
        is_costly = reads > _MOST_READS_OF_STATEMENT and own_reads > _MOST_READS_OF_PART
        return make_table(query) if is_costly or "random(" in query else None

    return _rewritten(iter(_TOKEN.findall(sql)), [], table_for)[0]


def _rewritten(
    tokens: Iterator[str], known: list[_Part], table_for: Callable[[str, int], str | None]
) -> tuple[str, int]:
    """The text up to the bracket that closes it, and its reads. It may read the parts that are `known`."""
    known, text, reads = list(known), list[str](), 0
    for token in tokens:
        if token == ")":
            break
        if token == "(":
            query, inner_reads = _rewritten(tokens, known, table_for)
            if not (defined := _DEFINES.search("".join(text[-3:])[-200:])):
                reads += inner_reads
            elif defined[2] and (table := table_for(_complete(query, known), inner_reads)):
                query = f"SELECT * FROM {table}"
                known.append(_Part(defined[1], query, 1))
            else:
                known.append(_Part(defined[1], query, inner_reads))
            token = f"({query})"
        elif token[0] not in "'\"-/":
            for name in _READS.findall(token):
                reads += next((part.reads for part in reversed(known) if part.name == name), 1)
        text.append(token)
    return "".join(text), reads


def _complete(query: str, known: list[_Part]) -> str:
    """The query, after those of the parts around it that it reads."""
    for part in reversed(known):
        if part.name in _READS.findall(query):
            query = f"WITH {part.name} AS ({part.query}) SELECT * FROM ({query})"
    return query
