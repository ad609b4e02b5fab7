"""Frequent itemsets and association rules, mined in SQL inside your database."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlminer.errors import EngineError, LimitError, SqlminerError, UsageError

if TYPE_CHECKING:
    from sqlminer.api import drop, mine, open, runs
    from sqlminer.mining.plan import Plan
    from sqlminer.result import Result
    from sqlminer.run import Run
    from sqlminer.scripting import script

__version__ = "0.1.0"
__all__ = [
    "EngineError",
    "LimitError",
    "Plan",
    "Result",
    "Run",
    "SqlminerError",
    "UsageError",
    "drop",
    "mine",
    "open",
    "runs",
    "script",
]

_MODULES = {"Plan": "mining.plan", "Result": "result", "Run": "run", "script": "scripting"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `sqlminer --help` does not wait for DuckDB.
    if name not in __all__:
        raise AttributeError(f"module 'sqlminer' has no attribute {name!r}")
    return getattr(import_module(f"sqlminer.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
