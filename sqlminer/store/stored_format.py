"""The JSON in a run's catalogue row, key by key, and the upgrades from earlier formats.

A key is written only if it is listed here, and is left out while it has an empty default. So a new key needs no
new format: a sqlminer that does not know it refuses just the runs that use it. Any other change, to a key's
meaning or to a stored table, takes a new FORMAT_VERSION and an entry in _UPGRADES.
"""

import json
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from attrs import fields

from sqlminer.model.arguments import decimal_text
from sqlminer.model.errors import SqlminerError
from sqlminer.model.reading import ReadingOptions
from sqlminer.model.record import BasketSizes, Details, Recipe, Record
from sqlminer.model.settings import Settings
from sqlminer.model.source import Source

FORMAT_VERSION = 2

_Json = dict[str, Any]

# What each key is read as.
KEYS: dict[type, dict[str, type]] = {
    Settings: {
        "min_support": Fraction,
        "min_count": int,
        "top_k": int,
        "min_confidence": Fraction,
        "max_length": int,
        "rules": bool,
        "max_lhs": int,
        "max_rhs": int,
        "max_rows": int,
        "lhs": tuple,
        "lhs_any": tuple,
        "lhs_only": tuple,
        "rhs": tuple,
        "rhs_any": tuple,
        "rhs_only": tuple,
        "exclude": tuple,
        "order": str,
        "where": str,
        "by": str,
        "ignore_case": bool,
        "keep_returns": bool,
        "hierarchy": str,
        "hierarchy_column": tuple,
        "roll_up": str,
        "labels": str,
        "label_column": str,
        "next": bool,
        "customer": str,
        "time": str,
    },
    Details: {
        "source": Source,
        "tables": tuple,
        "depth": int,
        "title": str,
        "identity": str,
        "files": tuple,
        "unknown_files": bool,
        "how": str,
        "notes": tuple,
        "mended": tuple,
        "basket_sizes": BasketSizes,
        "stored_as": dict,
        "recipe": Recipe,
    },
    Recipe: {
        "reading": ReadingOptions,
        "in_place": bool,
        "source": str,
        "hierarchy": str,
        "labels": str,
        "lacks": str,
        "threads": int,
        "memory_limit": str,
    },
    ReadingOptions: {
        "table": str,
        "query": str,
        "tid": tuple,
        "item": str,
        "layout": str,
        "header": bool,
        "delimiter": str,
        "sheet": str,
        "encoding": str,
        "skip_column": tuple,
        "bins": int,
        "true": tuple,
        "keep": tuple,
    },
    BasketSizes: {"lines": int, "largest": int, "up_to_1": int, "up_to_5": int, "up_to_20": int},
    Source: {
        "sql": str,
        "tid": tuple,
        "item": str,
        "by": str,
        "text_tid": tuple,
        "roll_up": str,
        "ignores": tuple,
        "checksums_as_printed": bool,
    },
}


def _from_format_1(source: str, settings: _Json, details: _Json) -> None:
    settings["keep_returns"] = True
    details["source"]["checksums_as_printed"] = True
    details["tables"] = ["ancestor_pairs" if table == "kin" else table for table in details["tables"]]
    details["stored_as"] = {"ancestor_pairs": "kin"}
    details["unknown_files"] = "transactions" in details["tables"] and not details["files"] and "://" not in source
    # A description such as "orders in /data/shop.db".
    table, _, place = source.partition(" in ")
    if re.search(r"[/\\]", table) or not place or any(source in file for file in details["files"]):
        table, place = "", source
    details["title"] = " in ".join(filter(None, (table, "" if "://" in place else re.split(r"[/\\]", place)[-1])))
    for working_flag in ("skip_rows_without_tid", "lineage"):
        del details["source"][working_flag]


# Each takes a row's JSON from that format to the next. It is applied as a run opens, and writes nothing.
_UPGRADES: dict[int, Callable[[str, _Json, _Json], None]] = {1: _from_format_1}


class NewerFormatError(SqlminerError):
    """The run was stored by a later sqlminer."""


def to_json(value: Settings | Details) -> str:
    return json.dumps(_encoded(value), default=decimal_text, ensure_ascii=False)


def _encoded(value: Any) -> Any:
    if type(value) not in KEYS:
        return value
    defaults = {field.name: field.default for field in fields(value)}
    given = {key: getattr(value, key) for key in KEYS[type(value)]}
    return {key: _encoded(each) for key, each in given.items() if each or each != defaults[key]}


def from_row(row: Mapping[str, Any]) -> Record:
    name, version = row["run"], row["format_version"]
    if version > FORMAT_VERSION:
        raise NewerFormatError(
            f"Run {name!r} is stored in format {version}, which is newer than this sqlminer reads "
            f"({FORMAT_VERSION}). Upgrade sqlminer."
        )
    settings, details = json.loads(row["settings"]), json.loads(row["details"])
    for older in range(version, FORMAT_VERSION):
        _UPGRADES[older](row["source"], settings, details)
    return Record(
        name, row["store"], row["source"], _decoded(Settings, settings, name), _decoded(Details, details, name)
    )


def _decoded(kind: type, value: Any, run: str) -> Any:
    if kind not in KEYS:
        return kind(value)
    if unknown := sorted(set(value) - set(KEYS[kind])):
        raise NewerFormatError(f"Run {run!r} uses {unknown[0]!r}, which this sqlminer does not know. Upgrade sqlminer.")
    return kind(**{key: _decoded(KEYS[kind][key], each, run) for key, each in value.items() if each is not None})


def readable(row: Mapping[str, Any]) -> Record | None:
    """The row's record, unless a later sqlminer stored it."""
    try:
        return from_row(row)
    except NewerFormatError:
        return None
