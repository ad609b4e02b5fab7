"""What sqlminer raises. Each message is a sentence with the cause and the fix."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

from sqlminer.model.secrets import redacted


class SqlminerError(Exception):
    """Base of every error that sqlminer reports."""


class UsageError(SqlminerError, ValueError):
    """An argument is wrong in itself, whatever the data."""


class LimitError(SqlminerError):
    """The answer would have more rows than `max_rows`."""


class EngineError(SqlminerError):
    """The database refused or failed a statement, which is kept in `sql`."""

    def __init__(self, message: str, sql: str = "") -> None:
        super().__init__(redacted(message))
        self.sql = redacted(sql)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest of `known`, with a leading space, or nothing."""
    by_folded = {name.casefold(): name for name in known}
    wanted = word.casefold()
    near = get_close_matches(wanted, by_folded, cutoff=0.7) or sorted(
        (name for name in by_folded if wanted in name), key=lambda name: (len(name), name)
    )
    return f" Did you mean {' or '.join(repr(by_folded[name]) for name in near[:3])}?" if near else ""


def import_extra(module: str, extra: str | None = None) -> ModuleType:
    """Import an optional package, or a module that rests on one of sqlminer's extras."""
    try:
        return import_module(module)
    except ImportError as error:
        if extra is None:
            raise SqlminerError(f"This needs {module} ({error}). Run: pip install {module}") from error
        raise SqlminerError(
            f"This needs the {extra} extra ({error}). In sqlminer's folder, run: pip install '.[{extra}]'"
        ) from error
