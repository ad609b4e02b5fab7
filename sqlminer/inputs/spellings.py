"""Trims the cells of a text file, and types the columns that are neither key nor item by all their cells."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlminer.engines.base import Column, Engine
from sqlminer.inputs.conditions import check_comparisons
from sqlminer.inputs.inference import Plan
from sqlminer.inputs.sample import Sample
from sqlminer.model.reading import Reading


class Spelling(NamedTuple):
    type: str
    pattern: str
    replace: tuple[tuple[str, str], ...] = ()
    formats: tuple[str, ...] = ()
    rivals: str = ""
    """Spellings with the same word here read the same text differently, so only one may fit."""

    @property
    def is_number(self) -> bool:
        return self.type in ("BIGINT", "DOUBLE")

    @property
    def is_time(self) -> bool:
        return self.type in ("DATE", "TIMESTAMP")


_MISSING = ["", "NA", "N/A", "#N/A", "NULL", "null", "NaN", "nan", "None", "?"]
_WHOLE = r"[-+]?(?:0|[1-9]\d{0,17})"  # A leading zero marks a code.
_MINUS = "\N{MINUS SIGN}"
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
    Spelling("BIGINT", rf"{_WHOLE}|{_MINUS}\d{{1,18}}|\(\d{{1,18}}\)", ((_MINUS, "-"), ("(", "-"), (")", ""))),
    Spelling("BOOLEAN", "(?i:true|false)"),
    Spelling("DATE", r"\d{4}[-/]\d\d?[-/]\d\d?"),
    Spelling("TIMESTAMP", rf"\d{{4}}[-/]\d\d?[-/]\d\d?(?:[ T]{_CLOCK}Z?)?"),
    *(
        Spelling(kind, pattern, _SLASHES, tuple(order + time for time in _TIMES), rivals=kind)
        for kind, pattern in (("DATE", _DAY), ("TIMESTAMP", rf"{_DAY}(?: {_CLOCK}(?: [AP]M)?)?"))
        for order in ("%d/%m/%Y", "%m/%d/%Y")
    ),
)


def tidy(
    engine: Engine,
    raw: str,
    sample: Sample,
    plan: Plan,
    reading: Reading,
    columns: list[Column],
    added: Sequence[Column] = (),
    repeats_header: bool = True,
) -> tuple[str, list[Column]]:
    """`raw` trimmed, typed and without empty rows; and its new columns. Those that were `added` stay as they are."""
    text = [column.name for column in columns if column.kind == "text"]
    roles = {*plan.tid, plan.by, plan.label, *(() if plan.layout in ("table", "onehot") else plan.items)}
    # Typing costs a scan, so it is kept to the columns whose values may be compared.
    filtered = {name for name in text if name.lower() in reading.expressions.lower() or name in plan.succession[1:]}
    compared = [n for n in text if n not in roles and (plan.layout in ("long", "table") or n in filtered)]
    types = _find_spellings(engine, raw, sample, compared)
    if plan.layout == "table":  # Dates and truth values become items, as they were typed.
        types = {n: s for n, s in types.items() if s.is_number or n in filtered}
    for name in sorted(filtered - set(types)):
        check_comparisons(reading.where or "", name, sample.values[name])
    only_text = len(text) == len(columns)
    relation = engine.render(
        "load/tidy",
        relation=raw,
        columns=[*columns, *added],
        types=types,
        # The onehot layout trims in one expression, rather than in one for each of thousands of columns.
        untrimmed=set(plan.items) - filtered if plan.layout == "onehot" else (),
        filled=text if only_text and not plan.blank_is_no else (),
        header=[name for name in (*plan.tid, *plan.items) if name in text and only_text and repeats_header],
    )
    typed = [Column(c.name, types[c.name].type) if c.name in types else c for c in columns]
    return relation, [*typed, *added]


def all_typed(engine: Engine, raw: str, sample: Sample) -> str:
    """As `tidy`, for a query, which may use any column in any way."""
    own = [column for column in sample.columns if column.name not in sample.added]
    return tidy(engine, raw, sample, Plan("long", tid=(), items=()), Reading(), own, sample.columns[len(own) :])[0]


def _find_spellings(engine: Engine, relation: str, sample: Sample, columns: list[str]) -> dict[str, Spelling]:
    """The spelling of each column that has exactly one meaning."""
    candidates = {}
    for name in columns:
        cells = set(sample.values[name]) - {*_MISSING, name}
        candidates[name] = [s for s in _SPELLINGS if all(re.fullmatch(s.pattern, cell) for cell in cells)]
    found: dict[str, Spelling] = {}
    # The likeliest spelling nearly always fits, so the others are tried only where it does not.
    while trial := [(name, s) for name, left in candidates.items() for s in left if _is_rival(s, left[0])]:
        [fits] = engine.ask("load/fits", relation=relation, candidates=trial, missing=_MISSING)
        for name in {name for name, _ in trial}:
            fitting = [s for (column, s), fit in zip(trial, fits, strict=True) if column == name and fit]
            if len(fitting) == 1:
                found[name] = fitting[0]
            candidates[name] = [] if fitting else [s for s in candidates[name] if (name, s) not in trial]
    return found


def _is_rival(one: Spelling, other: Spelling) -> bool:
    return one == other or bool(one.rivals and one.rivals == other.rivals)
