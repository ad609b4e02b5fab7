"""Makes working tables of a statement's shared table expressions, for engines that write them out at each use.

Written out, a long question has thousands of joins to plan, and rows that are numbered by chance get other numbers.
"""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import NamedTuple

from sqlminer.engines.base import Engine
from sqlminer.model.errors import EngineError, UsageError

_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/|[^'"`()/-]+|.""", re.DOTALL)
_TOKEN_WITH_ESCAPES = re.compile(r"'(?:[^'\\]++|\\.)*+'|" + _TOKEN.pattern, re.DOTALL)
_DEFINES = re.compile(r"(\w+) AS (/\* shared \*/ |MATERIALIZED )?$")
_READS = re.compile(r"\b(?:FROM|JOIN)\s+(\w*)")
_BY_CHANCE = re.compile(r"\b(rand\w*|rowNumberInAllBlocks)\(")
_MOST_READS_OF_STATEMENT = 80
_MOST_READS_OF_PART = 12


class _Part(NamedTuple):
    name: str
    query: str
    reads: int
    """How often it has FROM or JOIN, once all that it reads is written out."""


@contextmanager
def with_tables(engine: Engine, sql: str, empty: bool = False) -> Iterator[str]:
    """The statement, reading tables in place of some parts. To learn only its columns, they may be `empty`."""
    if re.match(r"CREATE (OR REPLACE )?VIEW", sql) or engine.dialect.macros.shared() not in sql:
        yield sql
        return
    tokens = (_TOKEN_WITH_ESCAPES if "\\" in engine.dialect.escapes else _TOKEN).findall(sql)
    is_long = _rewritten(iter(tokens), [], lambda *_: None)[1] > _MOST_READS_OF_STATEMENT
    with ExitStack() as made:

        @cache
        def table_for(query: str, reads: int) -> str | None:
            if not ((is_long and reads > _MOST_READS_OF_PART) or (_BY_CHANCE.search(query) and not empty)):
                return None
            table = table_of(
                engine, engine.render("query/ordered", query=query, order=None, limit=0 if empty else None)
            )
            made.callback(discard, engine, table)
            return table

        yield _rewritten(iter(tokens), [], table_for)[0]


def table_of(engine: Engine, query: str) -> str:
    if (schema := engine.private_schema()) is None:
        raise UsageError("This needs a working table, so name a schema in the URL or the connection.")
    table = engine.work_table(schema, f"_part_{secrets.token_hex(8)}")
    engine.create_work(table, query)
    return table


def discard(engine: Engine, table: str) -> None:
    with suppress(EngineError):
        engine.drop_work(table)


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
        elif token[0] not in "'\"`-/":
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
