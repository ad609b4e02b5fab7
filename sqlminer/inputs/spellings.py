"""Gives types to the columns of a text file that are neither key nor item, judging by all their cells."""

import re
from typing import NamedTuple

from sqlminer.engines.base import Engine
from sqlminer.inputs.inference import Sample


class Spelling(NamedTuple):
    type: str
    pattern: str
    replace: tuple[tuple[str, str], ...] = ()
    formats: tuple[str, ...] = ()
    rivals: str = ""
    """Spellings with the same word here read the same text differently, so only one may fit."""

    @property
    def is_time(self) -> bool:
        return self.type in ("DATE", "TIMESTAMP")


_MISSING = ["", "NA", "N/A", "#N/A", "NULL", "null", "NaN", "nan", "None", "?"]
_WHOLE = r"[-+]?(?:0|[1-9]\d{0,17})"  # A leading zero marks a code.
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_DAY = r"\d\d?[-/.]\d\d?[-/.]\d{4}"
_SLASHES = (("-", "/"), (".", "/"))
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_SPELLINGS = (
    Spelling("BIGINT", _WHOLE),
    Spelling("DOUBLE", rf"(?:{_WHOLE}(?:\.\d*)?|[-+]?\.\d+)(?:[eE][-+]\d+)?"),
    Spelling("DOUBLE", rf"(?:{_WHOLE}|-?[1-9]\d?\d?(?:,\d{{3}})+)(?:\.\d+)?", ((",", ""),), rivals="comma"),
    Spelling(
        "DOUBLE",
        rf"(?:{_WHOLE}|-?[1-9]\d?\d?(?:\.\d{{3}})+)(?:,\d+)?",
        ((".", ""), (",", ".")),
        rivals="comma",
    ),
    Spelling("BOOLEAN", "(?i:true|false)"),
    Spelling("DATE", r"\d{4}[-/]\d\d?[-/]\d\d?"),
    Spelling("TIMESTAMP", rf"\d{{4}}[-/]\d\d?[-/]\d\d?(?:[ T]{_CLOCK}Z?)?"),
    *(
        Spelling(kind, pattern, _SLASHES, tuple(order + time for time in _TIMES), rivals=kind)
        for kind, pattern in (("DATE", _DAY), ("TIMESTAMP", rf"{_DAY}(?: {_CLOCK}(?: [AP]M)?)?"))
        for order in ("%d/%m/%Y", "%m/%d/%Y")
    ),
)


def find_spellings(engine: Engine, relation: str, sample: Sample, columns: list[str]) -> dict[str, Spelling]:
    """The spelling of each column that has exactly one meaning. The others stay text."""
    candidates = {}
    for name in columns:
        cells = set(sample.values[name]) - {*_MISSING, name}
        candidates[name] = [s for s in _SPELLINGS if all(re.fullmatch(s.pattern, cell) for cell in cells)]
    found = {}
    # The likeliest spelling nearly always fits, so the others are tried only where it does not.
    while trial := [(name, s) for name, left in candidates.items() for s in left if _is_rival(s, left[0])]:
        fits = engine.ask("load/fits", relation=relation, candidates=trial, missing=_MISSING)[0]
        for name in {name for name, _ in trial}:
            fitting = [s for (column, s), fit in zip(trial, fits, strict=True) if column == name and fit]
            if len(fitting) == 1:
                found[name] = fitting[0]
            candidates[name] = [] if fitting else [s for s in candidates[name] if (name, s) not in trial]
    return found


def _is_rival(one: Spelling, other: Spelling) -> bool:
    return one == other or bool(one.rivals and one.rivals == other.rivals)
