"""Frequent itemsets and association rules, mined in SQL inside your database."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlminer.model.errors import EngineError, LimitError, SqlminerError, UsageError
from sqlminer.model.version import __version__ as __version__

if TYPE_CHECKING:
    from sqlminer.api import drop, mine, open, refresh, runs
    from sqlminer.model.plan import Plan
    from sqlminer.output.dbt import dbt
    from sqlminer.output.result import Result
    from sqlminer.output.script import script
    from sqlminer.run import Run

__all__ = [
    "EngineError",
    "LimitError",
    "Plan",
    "Result",
    "Run",
    "SqlminerError",
    "UsageError",
    "dbt",
    "drop",
    "mine",
    "open",
    "refresh",
    "runs",
    "script",
]

_MODULES = {
    "Plan": "model.plan",
    "Result": "output.result",
    "Run": "run",
    "script": "output.script",
    "dbt": "output.dbt",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `sqlminer --help` does not wait for DuckDB.
    if name not in __all__:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module(f"sqlminer.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
